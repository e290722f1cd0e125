#include "evaluation/bandit_run.hpp"

#include <algorithm>

#include "evaluation/environment.hpp"
#include "evaluation/row_groups.hpp"

namespace beliefbench::evaluation {
namespace {

constexpr std::uint32_t state_version = 2;

// The environment's score is not saved, since playing the actions again restores it.
std::string save(std::vector<std::int32_t>& actions, policies::Policy& policy, Elapsed& elapsed) {
  Archive archive;
  archive(std::uint32_t{state_version}, actions);
  // A policy first finishes the work that it had put off, so this counts as the run's time.
  elapsed.add([&] { archive(policy); });
  archive(elapsed);
  return archive.bytes();
}

std::vector<std::int32_t> resume(Environment& environment, policies::Policy& policy,
                                 RunContext& context) {
  std::vector<std::int32_t> actions;
  if (context.saved_state.empty()) return actions;
  Archive archive(context.saved_state);
  std::uint32_t version = 0;
  archive(version);
  Archive::require(version == state_version);
  archive(actions, policy, context.stopwatch.online);
  Archive::require(actions.size() <= environment.rounds());
  for (std::size_t round = 0; round < actions.size(); ++round)
    environment.play(round, actions[round]);
  return actions;
}

void play_rounds(Environment& environment, policies::Policy& policy, RunContext& context) {
  std::vector<std::int32_t> actions = resume(environment, policy, context);
  policy.look_ahead(environment.context(0).inputs);
  constexpr std::size_t rounds_between_offers = 500;
  while (true) {
    const std::size_t end = std::min(actions.size() + rounds_between_offers, environment.rounds());
    context.stopwatch.online.add([&] {
      for (std::size_t round = actions.size(); round < end; ++round) {
        const policies::Context shown = environment.context(round);
        const int action = actions.emplace_back(policy.choose(shown));
        policy.learn(shown, {action, environment.play(round, action)});
      }
    });
    if (end == environment.rounds()) return;
    context.report_progress(end, environment.rounds());
    if (context.offer_state)
      context.offer_state([&] { return save(actions, policy, context.stopwatch.online); });
  }
}

void score_test_set(const data::TestSet& set, bool ordered, policies::Policy& policy,
                    RunResult& result) {
  const data::Examples& examples = set.examples;
  policy.look_ahead(&examples.inputs);
  GroupedSum groups(ordered);
  double correct = 0;
  for (std::size_t r = 0; r < examples.size(); ++r) {
    const double hit = policy.best({&examples.inputs, r}) == examples.labels[r] ? 1 : 0;
    correct += hit;
    groups.add(source_row(examples, r), hit);
  }
  const std::string name = "test_accuracy" + set.metric_suffix();
  result.metrics[name] = correct / static_cast<double>(examples.size());
  result.groups[name] = groups.groups();
}

}  // namespace

RunResult run_bandit(const policies::Method& method, const Options& options,
                     const data::Stream& stream, std::uint64_t seed, RunContext& context) {
  const auto environment = make_environment(stream, options.is("task", "pool"));
  std::unique_ptr<policies::Policy> policy;
  context.stopwatch.online.add([&] {
    // The seed is not forked by method: all start from the same weights, which pairs their results.
    policy = method.make(environment->task(), options, Rng(seed).fork("bandit"), context.threads);
    if (method.train_offline) method.train_offline(*policy, stream.online, context);
  });
  RunResult result;
  if (method.train_offline) {
    result.rounds = stream.online.size();
  } else {
    play_rounds(*environment, *policy, context);
    result = environment->result();
  }
  context.stopwatch.test.add([&] {
    for (const data::TestSet& set : stream.tests) {
      if (set.examples.size() > 0) score_test_set(set, stream.ordered, *policy, result);
    }
  });
  return result;
}

}  // namespace beliefbench::evaluation
