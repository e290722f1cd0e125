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
// matrix -= rows' rows, for a symmetric matrix whose size is a multiple of 8. It stays symmetric to
// the bit, and only half of the products are computed.
void subtract_gram(View<const double> rows, View<double> matrix);
// out -= coefficients' rows
void subtract_rows(std::span<const double> coefficients, View<const double> rows,
                   std::span<double> out);
// out = factor x
void widen_scaled(double factor, std::span<const float> x, std::span<double> out);

}  // namespace beliefbench::kernels
