#include "evaluation/log_run.hpp"

#include <numeric>

#include "evaluation/estimators.hpp"
#include "evaluation/propensity_model.hpp"
#include "evaluation/reward_predictor.hpp"
#include "math/logistic.hpp"
#include "policies/history.hpp"

namespace beliefbench::evaluation {
namespace {

policies::Context context_of(const data::LoggedRounds& rounds, const data::Inputs* inputs,
                             std::size_t i) {
  return {inputs, rounds.starts[i], rounds.starts[i + 1] - rounds.starts[i]};
}

// A method plays twice. One policy learns from every logged round, and is scored by the weighted
// estimates and on the held-out rounds. The other learns only from the rounds that replay keeps.
class LogRun {
 public:
  LogRun(const policies::Method& method, const Options& options, const data::Log& log,
         std::uint64_t seed, const LogRunOptions& run_options, RunContext& context)
      : method_(method),
        candidate_(run_options.candidate),
        options_(options),
        log_(log),
        shape_(log.shape({})),
        pool_(log.is_pool()),
        arms_(static_cast<std::size_t>(log.actions())),
        seed_(seed),
        write_(run_options.write_decisions),
        context_(context),
        online_(shape_.ordered, log.reward_range(), max_weight(run_options)),
        held_out_(shape_.ordered, log.reward_range(), max_weight(run_options)),
        replay_(shape_.ordered, Rng(seed).fork("replay")) {
    if (!write_) return;
    write_(
        "row,held_out,action,propensity,reward,policy_action,policy_probability,predicted_reward,"
        "policy_predicted_reward,replay_kept\n");
  }

  void consume(const ModelledLog::Block& block, const data::Inputs* inputs) {
    const data::LoggedRounds& rounds = block.rounds;
    (rounds.held_out ? context_.stopwatch.test : context_.stopwatch.online).add([&] {
      if (inputs != nullptr) look_ahead(*inputs);
      std::span<const float> predicted = block.predicted;
      for (std::size_t i = 0; i < rounds.size(); ++i) {
        const policies::Context shown = context_of(rounds, inputs, i);
        chances_.resize(pool_ ? shown.rows : arms_);
        play(rounds, i, shown, predicted.first(chances_.size()));
        predicted = predicted.subspan(chances_.size());
      }
    });
    if (write_) write_(std::exchange(decisions_, {}));
    context_.report_progress(online_.rounds(), shape_.rounds);
  }

  RunResult finish() {
    result_.rounds = online_.rounds();
    online_.write("", result_);
    replay_.write(result_);
    if (held_out_.rounds() > 0) held_out_.write("test_", result_);
    if (learner_ && !learner_->warning().empty()) result_.warnings.push_back(learner_->warning());
    return std::move(result_);
  }

 private:
  [[nodiscard]] double max_weight(const LogRunOptions& run_options) const {
    return candidate_ == Candidate::logging ? 1 : run_options.max_weight;
  }

  void look_ahead(const data::Inputs& inputs) {
    for (auto* policy : {&learner_, &replayer_}) {
      if (!*policy) {
        const policies::Task task{policies::layout_of(inputs), pool_, log_.actions(),
                                  shape_.real_rewards, true};
        *policy = method_.make(task, options_, Rng(seed_).fork("bandit"), context_.threads);
      }
      (*policy)->look_ahead(&inputs);
    }
  }

  void play(const data::LoggedRounds& rounds, std::size_t i, const policies::Context& shown,
            std::span<const float> predicted) {
    const double propensity = rounds.propensities[i];
    const auto logged = static_cast<std::size_t>(rounds.actions[i]);
    const policies::Feedback feedback{rounds.actions[i], static_cast<float>(rounds.rewards[i]),
                                      propensity};
    // Of the logging policy only the logged action is known. It stands in for the others.
    WeightedRound round{rounds.source_rows[i], 1, rounds.rewards[i], predicted[logged],
                        predicted[logged]};
    int action = feedback.action;
    const bool logging = candidate_ == Candidate::logging;
    if (!logging) {
      if (candidate_ == Candidate::uniform) {
        std::ranges::fill(chances_, 1 / static_cast<double>(chances_.size()));
      } else if (rounds.held_out) {
        learner_->best_probabilities(shown, chances_);
        action = index_of_max(chances_);
      } else {
        action = learner_->choose_with_probabilities(shown, chances_);
        learner_->learn(shown, feedback);
      }
      round.weight = chances_[logged] / propensity;
      round.direct = std::inner_product(chances_.begin(), chances_.end(), predicted.begin(), 0.0);
    }
    const double chance = logging ? propensity : chances_[logged];
    (rounds.held_out ? held_out_ : online_).add(round);
    const bool kept = !rounds.held_out && replay(shown, round, feedback);
    if (!rounds.held_out) extend_curve();
    if (!write_) return;
    fmt::format_to(std::back_inserter(decisions_), "{},{:d},{},{},{},{},{},{},{},{:d}\n",
                   round.source_row + 1, rounds.held_out, logged, propensity, round.reward, action,
                   chance, round.predicted, round.direct, kept);
  }

  // Whether the round is kept.
  bool replay(const policies::Context& shown, const WeightedRound& round,
              policies::Feedback feedback) {
    if (!replayer_) return replay_.offer(round.source_row, round.weight, round.reward);
    replayer_->probabilities(shown, chances_);
    const double chance = chances_[static_cast<std::size_t>(feedback.action)];
    if (!replay_.offer(round.source_row, chance / feedback.probability, round.reward)) return false;
    feedback.probability = chance;
    replayer_->count_round();
    replayer_->learn(shown, feedback);
    return true;
  }

  void extend_curve() {
    constexpr std::size_t points = 100;
    if (online_.rounds() * points < next_point_ * shape_.rounds) return;
    next_point_ = online_.rounds() * points / shape_.rounds + 1;
    result_.curve["round"].push_back(static_cast<double>(online_.rounds()));
    result_.curve["reward_dr"].push_back(online_.doubly_robust());
  }

  const policies::Method& method_;
  Candidate candidate_;
  const Options& options_;
  const data::Log& log_;
  StreamShape shape_;
  bool pool_;
  std::size_t arms_;
  std::uint64_t seed_;
  std::function<void(std::string_view)> write_;
  RunContext& context_;
  std::unique_ptr<policies::Policy> learner_;
  std::unique_ptr<policies::Policy> replayer_;
  WeightedEstimates online_;
  WeightedEstimates held_out_;
  Replay replay_;
  std::vector<double> chances_;
  std::string decisions_;
  std::size_t next_point_ = 1;
  RunResult result_;
};

}  // namespace

ModelledLog::ModelledLog(const data::Log& log, std::uint64_t seed) : log_(log), seed_(seed) {
  const auto actions = static_cast<std::size_t>(log.actions());
  const bool pool = log.is_pool();
  RewardPredictor predictor(log.shape({}).features, pool, actions, log.two_valued(),
                            log.reward_range());
  std::optional<PropensityModel> logging_policy;
  if (!log.has_propensities()) logging_policy.emplace(log);
  log.read(seed, [&](const data::LoggedRounds& rounds) {
    Block block{{{},
                 rounds.starts,
                 rounds.actions,
                 rounds.rewards,
                 rounds.propensities,
                 rounds.source_rows},
                std::vector<float>(pool ? rounds.starts.back() : rounds.size() * actions)};
    for (std::size_t i = 0; i < rounds.size(); ++i) {
      const policies::Context shown = context_of(rounds, &rounds.inputs, i);
      predictor.step(shown, static_cast<std::size_t>(rounds.actions[i]), rounds.rewards[i],
                     std::span(block.predicted)
                         .subspan(pool ? shown.first : i * actions, pool ? shown.rows : actions));
      if (logging_policy) block.rounds.propensities[i] = logging_policy->probability(rounds, i);
    }
    blocks_.append(block);
    if (!rounds.held_out) ++online_blocks_;
  });
}

void ModelledLog::read(bool with_inputs,
                       const std::function<void(const Block&, const data::Inputs*)>& take) const {
  Block block;
  std::size_t next = 0;
  const auto take_next = [&](const data::Inputs* inputs) {
    block.rounds.held_out = next >= online_blocks_;
    blocks_.read(next++, block);
    take(block, inputs);
  };
  if (with_inputs)
    log_.read(seed_, [&](const data::LoggedRounds& rounds) { take_next(&rounds.inputs); });
  while (next < blocks_.size()) take_next(nullptr);
}

RunResult run_on_log(const policies::Method& method, const Options& options, const ModelledLog& log,
                     std::uint64_t seed, const LogRunOptions& run_options, RunContext& context) {
  LogRun run(method, options, log.log(), seed, run_options, context);
  log.read(run_options.candidate == Candidate::method,
           [&](const ModelledLog::Block& block, const data::Inputs* inputs) {
             run.consume(block, inputs);
           });
  return run.finish();
}

}  // namespace beliefbench::evaluation
