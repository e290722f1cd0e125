// Examples against a weight matrix stored by input (inputs x outputs), so that the work is
// proportional to their non-zeros.
#pragma once

#include <beliefbench/learner.hpp>
#include <span>

#include "core/matrix.hpp"

namespace beliefbench::kernels {

// out += x weights, where x has these rows. A row of `out` does not depend on the others.
void add_rows_product(std::span<const Row> x, ConstMatrixView weights, MatrixView out);
// weights += x' steps, on request with x squared elementwise.
void add_rows_outer(std::span<const Row> x, bool square_x, ConstMatrixView steps,
                    MatrixView weights);

// The same two for one row.
inline void add_row_product(Row x, ConstMatrixView weights, std::span<float> out) {
  add_rows_product({&x, 1}, weights, {out.data(), 1, out.size(), 0});
}
inline void add_outer(Row x, std::span<const float> step, MatrixView weights) {
  add_rows_outer({&x, 1}, false, {step.data(), 1, step.size(), 0}, weights);
}

// out += (x^2)' weights^2, both squared elementwise.
void add_squared_row_product(Row x, ConstMatrixView weights, std::span<float> out);
// out[k] = weights.row(rows[k]) . v
void row_dots(std::span<const std::uint32_t> rows, ConstMatrixView weights,
              std::span<const float> v, std::span<float> out);

}  // namespace beliefbench::kernels
