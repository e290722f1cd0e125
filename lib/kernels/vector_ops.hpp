// Elementwise arithmetic. An output may be one of the inputs.
#pragma once

#include <span>

#include "core/matrix.hpp"

namespace beliefbench::kernels {

double dot(std::span<const float> a, std::span<const float> b);
// out = factor x
void scale(float factor, std::span<const float> x, std::span<float> out);
// out += factor x
void add_scaled(float factor, std::span<const float> x, std::span<float> out);
// out = a b. A stride of 0 repeats one row.
void product(ConstMatrixView a, ConstMatrixView b, MatrixView out);
// out += factor a b
void add_product(float factor, ConstMatrixView a, ConstMatrixView b, MatrixView out);

// `row`, seen `times` times.
inline ConstMatrixView repeated(std::span<const float> row, std::size_t times) {
  return {row.data(), times, row.size(), 0};
}

}  // namespace beliefbench::kernels
