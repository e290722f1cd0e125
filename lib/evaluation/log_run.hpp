// Off-policy evaluation: what a policy would have earned on a log of another one's rounds.
#pragma once

#include <limits>

#include "data/logs/log.hpp"
#include "data/logs/spool.hpp"
#include "policies/method.hpp"

namespace beliefbench::evaluation {

// One seed's rounds of a log, with what all methods share: the reward model's predictions, and
// the propensities if they are estimated. The log must outlive it.
class ModelledLog {
 public:
  // For one block of rounds.
  struct Predictions {
    std::vector<float> rewards;  // For each action, round after round.
    std::vector<double> propensities;

    void transfer(Archive& archive) { archive(rewards, propensities); }
  };

  ModelledLog(const data::Log& log, std::uint64_t seed);

  [[nodiscard]] const data::Log& log() const { return log_; }
  // Thread-safe.
  void read(const std::function<void(const data::LoggedRounds&, const Predictions&)>& take) const;

 private:
  const data::Log& log_;
  std::uint64_t seed_;
  data::Spool predictions_;
};

struct LogRunOptions {
  double max_weight = std::numeric_limits<double>::infinity();
  // If set, it is given a CSV file in pieces, with each round's terms of the estimates.
  std::function<void(std::string_view)> write_decisions = {};
};

// `method` is null for the logging policy itself, whose weights are all 1. Throws Diverged.
RunResult run_on_log(const policies::Method* method, const Options& options, const ModelledLog& log,
                     std::uint64_t seed, const LogRunOptions& run_options, RunContext& context);

}  // namespace beliefbench::evaluation
