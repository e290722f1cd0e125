#include "nn/lstm.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/lstm_cell.hpp"
#include "kernels/vector_ops.hpp"

namespace beliefbench::nn {

namespace {

// A step visits rows in an order that the hardware prefetcher cannot predict.
void prefetch(std::span<const float> row) {
  for (std::size_t i = 0; i < row.size(); i += 16) __builtin_prefetch(&row[i]);
}

}  // namespace

void Lstm::initialise(std::span<float> weights, Rng& rng) const {
  input_.initialise(weights, hidden(), rng);
  recurrent_.initialise(weights, 1 / std::sqrt(static_cast<float>(hidden())), rng);
}

std::size_t Lstm::active_at(const Sequences& sequences, std::size_t step) const {
  const auto has_step = [&](std::size_t sequence) { return sequences.length(sequence) > step; };
  return static_cast<std::size_t>(std::ranges::partition_point(order_, has_step) - order_.begin());
}

void Lstm::forward(std::span<const float> weights, ConstMatrixView x, const Sequences& sequences,
                   bool keep_trace, MatrixView out) {
  input_.forward(weights, x, gates_.reshape(x.rows, input_.outputs()));
  recur(weights, gates_.view(), {}, sequences, keep_trace, out);
}

void Lstm::forward_projected(std::span<const float> weights, ConstMatrixView projected,
                             std::span<const std::uint32_t> lookup, const Sequences& sequences,
                             MatrixView out) {
  recur(weights, projected, lookup, sequences, false, out);
}

void Lstm::recur(std::span<const float> weights, ConstMatrixView projected,
                 std::span<const std::uint32_t> lookup, const Sequences& sequences, bool keep_trace,
                 MatrixView out) {
  const auto projected_row = [&](std::size_t row) {
    return projected.row(lookup.empty() ? row : lookup[row]);
  };
  order_.resize(sequences.count());
  std::iota(order_.begin(), order_.end(), 0);
  std::ranges::sort(order_, std::greater{}, [&](std::size_t s) { return sequences.length(s); });

  trace_.reshape(keep_trace ? sequences.rows() : 1, kernels::lstm_trace_parts * hidden());
  previous_.reshape(keep_trace ? sequences.rows() : 0, hidden());
  state_.zeros(order_.size(), hidden());
  cell_.zeros(order_.size(), hidden());
  step_gates_.zeros(order_.size(), input_.outputs());
  for (std::size_t step = 0;; ++step) {
    const std::size_t active = active_at(sequences, step);
    if (active == 0) break;
    if (step > 0) {
      kernels::multiply(state_.view().row_range(0, active), recurrent_.in(weights),
                        step_gates_.view().row_range(0, active));
    }
    for (std::size_t k = 0; k < active; ++k) {
      const std::size_t row = row_at(sequences, order_[k], step);
      if (k + 1 < active) prefetch(projected_row(row_at(sequences, order_[k + 1], step)));
      if (keep_trace) copy_floats(state_.row(k), &previous_(row, 0));
      kernels::lstm_cell_forward(projected_row(row), step_gates_.row(k), cell_.row(k),
                                 state_.row(k), trace_.row(keep_trace ? row : 0));
      copy_floats(state_.row(k), &out(row, 0));
    }
  }
}

void Lstm::backward(std::span<const float> weights, ConstMatrixView x, const Sequences& sequences,
                    ConstMatrixView d_out, const Gradient& gradient, MatrixView d_x) {
  kernels::transpose(recurrent_.in(weights), transposed_.reshape(input_.outputs(), hidden()));
  const MatrixView d_state = state_.zeros(order_.size(), hidden());
  const MatrixView d_cell = cell_.zeros(order_.size(), hidden());
  for (std::size_t step = sequences.length(order_[0]); step-- > 0;) {
    const std::size_t active = active_at(sequences, step);
    for (std::size_t k = 0; k < active; ++k) {
      const std::size_t row = row_at(sequences, order_[k], step);

      if (k + 1 < active) prefetch(trace_.row(row_at(sequences, order_[k + 1], step)));
      kernels::add_scaled(1, d_out.row(row), d_state.row(k));
      kernels::lstm_cell_backward(trace_.row(row), d_state.row(k), d_cell.row(k),
                                  step_gates_.row(k));
      copy_floats(step_gates_.row(k), &gates_(row, 0));
    }
    if (step > 0)
      kernels::multiply(step_gates_.view().row_range(0, active), transposed_.view(),
                        d_state.row_range(0, active));
  }
  gradient.add(recurrent_, previous_.view(), gates_.view());
  input_.add_gradient(gradient, x, gates_.view());
  input_.backward(weights, gates_.view(), d_x, kernels::Into::add);
}

}  // namespace beliefbench::nn
