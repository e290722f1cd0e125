// Matrix products. Every element is summed in the order of the inner index, so a row of the result
// does not depend on which other rows are computed with it.
#pragma once

#include <cstdint>
#include <span>

#include "core/matrix.hpp"

namespace beliefbench::kernels {

enum class Into : std::uint8_t {
  assign,      // c = product
  add,         // c += product
  add_square,  // c += product^2, elementwise: one example's share of a Fisher diagonal.
};

// a b
void multiply(ConstMatrixView a, ConstMatrixView b, MatrixView c, Into into = Into::assign);
// c = a b + bias, added to each row.
void multiply_with_bias(ConstMatrixView a, ConstMatrixView b, std::span<const float> bias,
                        MatrixView c);
// a' b
void multiply_transposed(ConstMatrixView a, ConstMatrixView b, MatrixView c, Into into);
void transpose(ConstMatrixView a, MatrixView out);

}  // namespace beliefbench::kernels
