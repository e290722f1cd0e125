#include "nn/sparse_affine.hpp"

#include <algorithm>

#include "kernels/sparse_rows.hpp"
#include "kernels/vector_ops.hpp"

namespace beliefbench::nn {

void SparseAffine::forward(std::span<const float> weights, std::span<const Row> x,
                           Matrix& out) const {
  out.reshape(x.size(), padded_.outputs());
  for (std::size_t r = 0; r < x.size(); ++r)
    copy_floats(padded_.bias().in(weights).row(0), &out(r, 0));
  kernels::add_rows_product(x, padded_.matrix().in(weights), out.view());
}

void SparseAffine::add_gradient(std::span<float> gradient, std::span<const Row> x,
                                ConstMatrixView d_out, bool squared) {
  const MatrixView delta = delta_.reshape(d_out.rows, padded_.outputs());
  for (std::size_t r = 0; r < delta.rows; ++r) {
    copy_floats(d_out.row(r), &delta(r, 0));
    std::ranges::fill(delta.row(r).subspan(outputs_), 0);
  }
  if (squared) kernels::product(delta, delta, delta);
  padded_.add_bias_gradient({gradient, {}}, delta);
  kernels::add_rows_outer(x, squared, delta, padded_.matrix().in(gradient));
}

}  // namespace beliefbench::nn
