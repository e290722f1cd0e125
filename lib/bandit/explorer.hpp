#pragma once

#include <span>
#include <vector>

#include "bandit/last_layer.hpp"
#include "kernels/rng.hpp"

namespace beliefbench::bandit {

// Chooses an action from the posterior. The highest score wins, and the lowest index a tie.
class Explorer {
 public:
  Explorer(const Options& options, const Rng& rng);

  // One candidate offers each arm; several offer themselves, scored by the only arm.
  // The draws depend on the round alone, so a resumed run makes the same ones.
  int choose(const LastLayer& layer, std::span<const Row> candidates, std::size_t round);

 private:
  enum class Rule : std::uint8_t { ucb, thompson, greedy, epsilon };

  void add_deviations(const LastLayer& layer, std::span<const Row> candidates);
  void add_joint_draw(const LastLayer& layer, std::span<const Row> candidates);

  Rule rule_ = Rule::greedy;
  double amount_ = 0;  // Alpha or epsilon.
  Rng rng_;
  std::vector<double> scores_;
  std::vector<float> draws_;
};

}  // namespace beliefbench::bandit
