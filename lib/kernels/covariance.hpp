// The O(d^2) steps of Gaussian filters, in double precision.
#pragma once

#include <beliefbench/learner.hpp>
#include <span>

#include "core/matrix.hpp"

namespace beliefbench::kernels {

// Vectors may be as long as the stride of the matrix, where its rows are padded with zeros.

// out = x' matrix
void combine_rows(Row x, View<const double> matrix, std::span<double> out);
// matrix -= v v', which keeps a symmetric matrix symmetric to the bit.
void subtract_outer(std::span<const double> v, View<double> matrix);
// gram += rows' rows, in the lower triangle; some entries above it change too.
void add_gram(View<const double> rows, View<double> gram);
// out = factor x
void widen_scaled(double factor, std::span<const float> x, std::span<double> out);

}  // namespace beliefbench::kernels
