// The diagonal belief flow of Ortega, Crammer and Lee (2015). With u the weight's normal draw and
// `step` = -learning_rate * gradient at mean + spread u:
//   e = spread u + step;  p = u e;  q = 1 + u^2
//   spread' = (p + sqrt(p^2 + 4 spread^2 q)) / (2 q);  mean' = mean + e - spread' u
// This form never divides by the spread, which collapses on long streams.
#pragma once

#include <beliefbench/learner.hpp>
#include <span>

#include "core/matrix.hpp"
#include "kernels/rng.hpp"

namespace beliefbench::kernels {

inline constexpr float least_spread = 1e-8F;

// One flow for each element, by `factor` times its step.
void flow_weights(std::span<const float> draws, float factor, std::span<const float> steps,
                  bool non_expansive, const std::span<float>& mean, const std::span<float>& spread);

// A layer's belief, stored by input, with a multiple of 16 columns. Only the rows of non-zero
// inputs are drawn and moved, which is exact. Row k of `draws` belongs to the k-th of them,
// and it needs one spare row.
struct LayerBelief {
  MatrixView mean;
  MatrixView spread;
  MatrixView draws;
  bool non_expansive = false;
};

// Draws afresh; out += x' (mean + spread draws).
void draw_and_multiply(const LayerBelief& belief, Row x, Rng& rng, std::span<float> out);
// Flows with the steps x step'.
void flow_layer(const LayerBelief& belief, Row x, std::span<const float> step);
// flow_layer() for `earlier`, which are values at x's indices, then draw_and_multiply(), in one
// pass over the weights.
void flow_then_draw(const LayerBelief& belief, std::span<const float> earlier,
                    std::span<const float> step, Row x, Rng& rng, std::span<float> out);
// out[k] = (the drawn weights of row rows[k]) . v
void drawn_row_dots(const LayerBelief& belief, std::span<const std::uint32_t> rows,
                    std::span<const float> v, std::span<float> out);

}  // namespace beliefbench::kernels
