// Elementwise steps of multi-perspective cosine matching.
#pragma once

#include <span>

#include "core/matrix.hpp"

namespace beliefbench::kernels {

inline constexpr float least_squared_norm = 1e-6F;

// x = 1 / sqrt(max(x, least_squared_norm))
void inverse_norms(std::span<float> squared);

// Running maxima, and which candidate gave each. The first one wins a tie.
struct Maxima {
  MatrixView value;
  MatrixView winner;  // Whole numbers.
};

// Row j of `dots` holds, for each perspective, the weighted dot product of word i of one sentence
// with word j of the other. Offers each cosine to the maxima of both words; `own` has one row.
void offer_cosines(ConstMatrixView dots, std::span<const float> own_inverse_norms,
                   ConstMatrixView other_inverse_norms, std::size_t i, const Maxima& own,
                   const Maxima& other);

// The backward pass of dot = sum(u a b), for d_dot = `factor`. Adds to all three gradients.
void weighted_dot_backward(float factor, std::span<const float> u, const std::span<const float>& a,
                           const std::span<const float>& b, const std::span<float>& d_u,
                           const std::span<float>& d_a, const std::span<float>& d_b);

}  // namespace beliefbench::kernels
