#pragma once

#include <cstddef>
#include <span>

namespace beliefbench::kernels {

// The loss's extra term strength (weights - anchor)^2 / 2, elementwise. Empty for none.
struct Penalty {
  std::span<const float> strength;
  std::span<const float> anchor;
};

// The elements [first, first + count) of a vector.
struct Extent {
  std::size_t first = 0;
  std::size_t count = 0;
};

// Step `step` (from 1) of Adam (Kingma and Ba 2015), with decays 0.9 and 0.999 and epsilon 1e-8.
// Unless `extents` is empty, only they are stepped.
void adam_step(float rate, int step, std::span<const float> gradient, const Penalty& penalty,
               std::span<float> first_moment, std::span<float> second_moment,
               std::span<float> weights, std::span<const Extent> extents = {});

// What averaged_adamw_step() keeps for each weight.
struct AveragedWeights {
  std::span<float> weights;
  std::span<float> gradient;
  std::span<float> first_moment;
  std::span<float> second_moment;
  std::span<float> average;
};

// In one pass: the weights shrink by the share rate x decay and take an Adam step (AdamW,
// Loshchilov and Hutter 2019), their average moves `share` of the way to them, and the gradient
// is cleared.
void averaged_adamw_step(float rate, int step, float decay, float share,
                         const AveragedWeights& all);

}  // namespace beliefbench::kernels
