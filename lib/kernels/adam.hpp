#pragma once

#include <span>

namespace beliefbench::kernels {

// The loss's extra term strength (weights - anchor)^2 / 2, elementwise. Empty for none.
struct Penalty {
  std::span<const float> strength;
  std::span<const float> anchor;
};

// Step `step` (from 1) of Adam (Kingma and Ba 2015), with decays 0.9 and 0.999 and epsilon 1e-8.
void adam_step(float rate, int step, std::span<const float> gradient, const Penalty& penalty,
               std::span<float> first_moment, std::span<float> second_moment,
               std::span<float> weights);

}  // namespace beliefbench::kernels
