#pragma once

#include <span>

namespace beliefbench::kernels {

// Sums over draws w = mean + spread e, of the negated gradient d at w and of d e.
struct DrawSums {
  std::span<float> descent;
  std::span<float> descent_times_draw;
};

// The step of Bayesian gradient descent (Zeno, Golan, Hoffer and Soudry 2018), after which the sums
// are cleared. With g = -d, and averages over the draws:
//   mean -= rate spread^2 average(g);  c = spread average(g e) / 2;  spread *= sqrt(1 + c^2) - c
void bgd_step(float rate, float draws, const DrawSums& sums, std::span<float> mean,
              std::span<float> spread);

}  // namespace beliefbench::kernels
