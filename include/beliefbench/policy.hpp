// The interface of your own bandit policy, and the way to run it beside the built-in ones.
#pragma once

#include <beliefbench/suite.hpp>
#include <span>

namespace beliefbench {

// What one round shows: a single row, the context, or with PolicySetup::row_per_action a row for
// each action on offer. The rows are valid only during the call that they are passed to.
struct Round {
  std::span<const Row> rows;
  std::size_t actions = 0;
};

struct Outcome {
  std::size_t action = 0;
  double reward = 0;
  double probability = 0;  // With which the action was taken, by this policy or by a log's.
};

// The suite draws the actions, and keeps the rewards and the score. No call refers to an earlier
// one: an outcome may come late, never, or for an action that a log took.
class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  // Writes each action's probability, exploration included. They start at 0, and must sum to 1.
  virtual void choose(const Round& round, std::span<double> probabilities) = 0;
  virtual void learn(const Round& round, const Outcome& outcome) = 0;
  // The best action in a held-out round, without exploring. Under --task pool such a round has a
  // single row, and the answer is 1 if it would be rewarded, else 0.
  virtual std::size_t best(const Round& round) = 0;
};

// What one run starts from. Draw all randomness from `seed`, and results will repeat.
struct PolicySetup {
  std::size_t features = 0;  // Indices are below this.
  std::size_t actions = 0;   // The most that a round offers.
  bool row_per_action = false;
  bool real_rewards = false;  // Otherwise 0 or 1.
  std::uint64_t seed = 0;
  std::map<std::string, double> parameters;
};

struct PolicyMethod {
  std::string name;
  std::vector<Parameter> parameters;
  // Called once for each run, or twice on a log, from several threads at once. An exception from
  // here or from the policy fails that run alone.
  std::function<std::unique_ptr<Policy>(const PolicySetup&)> make;
};

// Return this from main(). Without --method it runs `methods` and the usual ones of bll-bandit.
[[gnu::visibility("default")]] int bandit_main(int argc, const char* const* argv,
                                               const std::vector<PolicyMethod>& methods);

}  // namespace beliefbench
