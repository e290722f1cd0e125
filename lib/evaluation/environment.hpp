// A bandit problem. It alone knows the labels and the rewards, and it keeps the score.
#pragma once

#include <memory>

#include "core/run.hpp"
#include "data/examples.hpp"
#include "policies/policy.hpp"

namespace beliefbench::evaluation {

class Environment {
 public:
  Environment() = default;
  Environment(const Environment&) = delete;
  Environment& operator=(const Environment&) = delete;
  virtual ~Environment() = default;

  [[nodiscard]] virtual const policies::Task& task() const = 0;
  [[nodiscard]] virtual std::size_t rounds() const = 0;
  [[nodiscard]] virtual policies::Context context(std::size_t round) const = 0;
  // Scores the action and returns its reward. Rounds are played once each, in order.
  virtual float play(std::size_t round, int action) = 0;
  // Of the rounds that were played.
  [[nodiscard]] virtual RunResult result() const = 0;
};

// The stream's table of rewards if it has one; else its classes as arms, or pools of its rows in
// which class 1 pays. The stream must outlive it.
std::unique_ptr<Environment> make_environment(const data::Stream& stream, bool pool);

}  // namespace beliefbench::evaluation
