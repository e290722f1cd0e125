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
  // A block of rounds with their propensities filled in, but without their inputs.
  struct Block {
    data::LoggedRounds rounds;
    std::vector<float> predicted;  // Each action's reward, round after round.

    // For a Spool.
    void arrays(const auto& visit) {
      visit(rounds.starts);
      visit(rounds.actions);
      visit(rounds.rewards);
      visit(rounds.propensities);
      visit(rounds.source_rows);
      visit(predicted);
    }
  };

  ModelledLog(const data::Log& log, std::uint64_t seed);

  [[nodiscard]] const data::Log& log() const { return log_; }
  // The inputs are null unless they are asked for. Thread-safe.
  void read(bool with_inputs,
            const std::function<void(const Block&, const data::Inputs*)>& take) const;

 private:
  const data::Log& log_;
  std::uint64_t seed_;
  data::Spool blocks_;
  std::size_t online_blocks_ = 0;
};

// The baselines are scored without a policy: the logging policy's weights are all 1, and the
// uniform one's probabilities are known.
enum class Candidate : std::uint8_t { method, logging, uniform };

struct LogRunOptions {
  Candidate candidate = Candidate::method;
  double max_weight = std::numeric_limits<double>::infinity();
  // If set, it is given a CSV file in pieces, with each round's terms of the estimates.
  std::function<void(std::string_view)> write_decisions = {};
};

// Throws Diverged.
RunResult run_on_log(const policies::Method& method, const Options& options, const ModelledLog& log,
                     std::uint64_t seed, const LogRunOptions& run_options, RunContext& context);

}  // namespace beliefbench::evaluation
