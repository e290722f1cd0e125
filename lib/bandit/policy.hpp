#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "data/examples.hpp"

namespace beliefbench::bandit {

inline constexpr int pool_size = 3;

// The rules of a game, without its labels. In the multiclass task round t shows row t and an action
// is an arm. In the pool task round t shows `actions` consecutive rows and an action picks one.
struct Game {
  const data::Inputs& inputs;
  bool pool = false;
  int actions = 0;
  std::size_t rounds = 0;
  bool real_rewards = false;  // Otherwise 0 or 1.

  [[nodiscard]] std::size_t rows_per_round() const {
    return pool ? static_cast<std::size_t>(actions) : 1;
  }
  // A pool's candidates share one arm.
  [[nodiscard]] std::size_t arms() const { return pool ? 1 : static_cast<std::size_t>(actions); }

  struct Pull {
    std::size_t candidate;  // Among the round's rows.
    std::size_t arm;
  };
  [[nodiscard]] Pull pull(int action) const {
    const auto index = static_cast<std::size_t>(action);
    return pool ? Pull{index, 0} : Pull{0, index};
  }
};

// The run keeps the labels and the score. Each round it calls choose(), then observe().
class Policy {
 public:
  Policy() = default;
  Policy(const Policy&) = delete;
  Policy& operator=(const Policy&) = delete;
  virtual ~Policy() = default;

  virtual int choose(std::size_t round) = 0;
  virtual void observe(std::size_t round, int action, float reward) = 0;
  // The class of each held-out row, without exploring. After pools: 1 where a reward is expected.
  virtual std::vector<int> classify(const data::Inputs& rows) = 0;

  // For checkpoints: the policy's whole state, if the last observe() was a point worth saving.
  [[nodiscard]] virtual std::optional<std::string> state() const { return std::nullopt; }
  virtual void restore(std::string_view /*state*/) {}
};

}  // namespace beliefbench::bandit
