// One example against a weight matrix stored by input (inputs x outputs), so that the work is
// proportional to the example's non-zeros.
#pragma once

#include <beliefbench/learner.hpp>
#include <span>

#include "core/matrix.hpp"

namespace beliefbench::kernels {

// out += x' weights
void add_row_product(Row x, ConstMatrixView weights, std::span<float> out);
// weights += x step'
void add_outer(Row x, std::span<const float> step, MatrixView weights);
// add_outer() for `earlier`, which are values at x's indices, then add_row_product(), in one pass
// over the weights. Rows are visited backwards on request: when the matrix is larger than the
// cache, alternating the direction finds the rows used last still there.
void add_outer_then_product(std::span<const float> earlier, std::span<const float> step, Row x,
                            bool backwards, MatrixView weights, std::span<float> out);
// out += (x^2)' weights^2, both squared elementwise.
void add_squared_row_product(Row x, ConstMatrixView weights, std::span<float> out);
// out[k] = weights.row(rows[k]) . v
void row_dots(std::span<const std::uint32_t> rows, ConstMatrixView weights,
              std::span<const float> v, std::span<float> out);

}  // namespace beliefbench::kernels
