// Plays a stream and keeps the score.
#include <algorithm>
#include <numeric>

#include "bandit/method.hpp"
#include "bandit/policies.hpp"
#include "core/bytes.hpp"

namespace beliefbench::bandit {
namespace {

constexpr std::uint32_t state_version = 1;

// Regret is in expected rewards: what the best action pays on average, less what the chosen does.
class Scorekeeper {
 public:
  Scorekeeper(const Game& game, const data::Examples& examples)
      : game_(game), examples_(examples), expected_(static_cast<std::size_t>(game.actions)) {}

  [[nodiscard]] const std::vector<std::int32_t>& actions() const { return actions_; }

  // Scores the next round and returns its reward.
  float play(int action) {
    if (action < 0 || action >= game_.actions)
      throw std::out_of_range(fmt::format("there is no action {}", action));
    const std::size_t round = actions_.size();
    actions_.push_back(action);
    for (std::size_t a = 0; a < expected_.size(); ++a) expected_[a] = expected_reward(round, a);
    const float best = *std::ranges::max_element(expected_);
    const auto chosen = static_cast<std::size_t>(action);
    regret_ += best - expected_[chosen];
    uniform_regret_ += best - std::reduce(expected_.begin(), expected_.end(), 0.0) / game_.actions;

    constexpr std::size_t points = 100;
    if ((round + 1) * points / game_.rounds > round * points / game_.rounds) {
      curve_["round"].push_back(static_cast<double>(round + 1));
      curve_["regret"].push_back(regret_ / static_cast<double>(round + 1));
    }
    return game_.real_rewards ? examples_.rewards(round, chosen) : expected_[chosen];
  }

  [[nodiscard]] RunResult result() const {
    RunResult result;
    result.rounds = actions_.size();
    result.curve = curve_;
    result.metrics = {{"regret", regret_ / static_cast<double>(result.rounds)},
                      {"cumulative_regret", regret_},
                      {"regret_vs_uniform", uniform_regret_ > 0 ? regret_ / uniform_regret_ : 0}};
    return result;
  }

 private:
  [[nodiscard]] float expected_reward(std::size_t round, std::size_t action) const {
    if (game_.real_rewards) return examples_.expected_rewards(round, action);
    if (game_.pool)
      return static_cast<float>(examples_.labels[round * game_.rows_per_round() + action]);
    return examples_.labels[round] == static_cast<int>(action) ? 1 : 0;
  }

  const Game& game_;
  const data::Examples& examples_;
  std::vector<float> expected_;
  std::vector<std::int32_t> actions_;
  double regret_ = 0;
  double uniform_regret_ = 0;
  Series curve_;
};

Game game_of(const data::Stream& stream, const Options& options) {
  const bool pool = options.is("task", "pool");
  const std::size_t rounds = stream.online.size() / (pool ? pool_size : 1);
  if (rounds == 0) refuse("the stream is too short for one round");
  return {stream.online.inputs, pool, pool ? pool_size : stream.classes, rounds,
          stream.online.rewards.rows() > 0};
}

void resume(std::string_view saved, const Game& game, Scorekeeper& score, Policy& policy) {
  std::uint32_t version = 0;
  std::vector<std::int32_t> actions;
  std::string state;
  ByteReader reader(saved);
  reader(version);
  ByteReader::require(version == state_version);
  reader(actions, state);
  ByteReader::require(actions.size() <= game.rounds);
  for (const int action : actions) score.play(action);
  policy.restore(state);
}

}  // namespace

void add_test_accuracy(const data::Stream& stream,
                       const std::function<std::vector<int>(const data::Inputs&)>& classify,
                       RunResult& result) {
  for (const data::TestSet& set : stream.tests) {
    if (set.examples.size() == 0) continue;
    const std::vector<int> answers = classify(set.examples.inputs);
    double correct = 0;
    for (std::size_t r = 0; r < set.examples.size(); ++r)
      correct += answers.at(r) == set.examples.labels[r] ? 1 : 0;
    result.metrics["test_accuracy" + set.metric_suffix()] =
        correct / static_cast<double>(set.examples.size());
  }
}

RunResult run(const Method& method, const Options& options, const data::Stream& stream,
              std::uint64_t seed, const RunContext& context) {
  // Not forked by method: the methods start from the same weights, which pairs their results.
  const Rng rng = Rng(seed).fork("bandit");
  if (!method.make) return batch_train(options, stream, rng, context);

  const Game game = game_of(stream, options);
  const std::unique_ptr<Policy> policy = method.make(game, options, rng, context.threads);
  Scorekeeper score(game, stream.online);
  if (!context.saved_state.empty()) resume(context.saved_state, game, score, *policy);
  for (std::size_t round = score.actions().size(); round < game.rounds; ++round) {
    const int action = policy->choose(round);
    policy->observe(round, action, score.play(action));
    if (round % 256 == 0 && context.progress)
      context.progress(static_cast<double>(round) / static_cast<double>(game.rounds));
    if (const auto state = context.save_state ? policy->state() : std::nullopt) {
      ByteWriter writer;
      writer(state_version, score.actions(), *state);
      context.save_state(writer.bytes());
    }
  }
  RunResult result = score.result();
  add_test_accuracy(
      stream, [&](const data::Inputs& rows) { return policy->classify(rows); }, result);
  return result;
}

}  // namespace beliefbench::bandit
