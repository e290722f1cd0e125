// The exploration rules: how a forecast becomes an action.
#pragma once

#include <vector>

#include "kernels/rng.hpp"
#include "policies/options.hpp"
#include "policies/reward_model.hpp"

namespace beliefbench::policies {

// --task, --explore, and the settings of each rule.
PolicyOptions exploration_options();

class Explorer {
 public:
  Explorer(const Options& options, const Rng& rng, Ties ties = Ties::first);

  // The random draws depend on the seed and the round alone. Throws Diverged.
  int choose(const Forecast& forecast, std::size_t round);
  void transfer(Archive& archive) { archive(rng_); }

 private:
  enum class Rule : std::uint8_t { ucb, thompson, greedy, epsilon, squarecb };

  void add_deviations(const Forecast& forecast);
  void add_joint_draw(const Forecast& forecast);
  [[nodiscard]] std::size_t highest_score(std::size_t round) const;
  [[nodiscard]] std::size_t draw_by_inverse_gaps(const Forecast& forecast, std::size_t round) const;

  Rule rule_ = Rule::greedy;
  double amount_ = 0;  // Alpha, epsilon or gamma's scale.
  Ties ties_;
  Rng rng_;
  std::vector<double> scores_;
  std::vector<float> draws_;
};

}  // namespace beliefbench::policies
