#pragma once

#include <span>

namespace beliefbench::kernels {

// Step `step` (from 1) of Adam (Kingma and Ba 2015), with decays 0.9 and 0.999 and epsilon 1e-8.
void adam_step(float rate, int step, std::span<const float> gradient, std::span<float> first_moment,
               std::span<float> second_moment, std::span<float> weights);
// gradient += strength fisher (weights - anchor): the slope of a quadratic penalty.
void add_penalty_slope(float strength, std::span<const float> fisher, std::span<const float> anchor,
                       std::span<const float> weights, std::span<float> gradient);

}  // namespace beliefbench::kernels
