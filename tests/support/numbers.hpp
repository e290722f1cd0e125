// Seeded test inputs, and checks of many numbers at once.
#pragma once

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>
#include <vector>

#include "core/matrix.hpp"
#include "kernels/rng.hpp"
#include "kernels/targets.hpp"
#include "support/catch.hpp"

namespace beliefbench::testing {

inline Floats normals(std::size_t count, Rng& rng, float scale = 1) {
  Floats values(count);
  rng.fill_normal(values);
  for (float& value : values) value *= scale;
  return values;
}

inline Matrix normal_matrix(std::size_t rows, std::size_t cols, Rng& rng) {
  Matrix matrix(rows, cols);
  rng.fill_normal(matrix.flat());
  return matrix;
}

inline std::vector<std::uint32_t> first_indices(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

// The largest |a - b| / (1 + |b|); infinite where the sizes differ or a value is NaN.
template <class A, class B>
double largest_gap(const A& a, const B& b) {
  double gap = std::size(a) == std::size(b) ? 0 : HUGE_VAL;
  for (std::size_t i = 0; i < std::size(a) && gap < HUGE_VAL; ++i) {
    const double expected = b[i];
    const double one = std::abs(a[i] - expected) / (1 + std::abs(expected));
    gap = std::isnan(one) ? HUGE_VAL : std::max(gap, one);
  }
  return gap;
}

// Runs `check` on every SIMD target that this machine has.
inline void on_every_target(const std::function<void()>& check) {
  const std::vector<std::string> targets = kernels::simd_targets();
  REQUIRE_FALSE(targets.empty());
  for (const std::string& target : targets) {
    kernels::use_simd_target(target);
    REQUIRE(kernels::simd_target() == target);
    CAPTURE(target);
    check();
  }
  kernels::use_simd_target(targets.front());
}

// Compares `gradient` with central differences of `loss` along random directions in `values`.
// Single precision and the kinks of maxima set the step and the tolerance.
inline void check_gradient(std::span<float> values, std::span<const float> gradient,
                           const std::function<double()>& loss) {
  constexpr float step = 1e-3F;
  const Floats start(values.begin(), values.end());
  const double length =
      std::sqrt(std::inner_product(gradient.begin(), gradient.end(), gradient.begin(), 0.0));
  REQUIRE(length > 0);
  Rng rng(values.size());
  for (int trial = 0; trial < 3; ++trial) {
    // Partly along the gradient, so that the slope stands well clear of rounding.
    Floats direction =
        normals(values.size(), rng, 1 / std::sqrt(static_cast<float>(values.size())));
    for (std::size_t i = 0; i < values.size(); ++i)
      direction[i] += static_cast<float>(gradient[i] / length);
    const auto loss_at = [&](float distance) {
      for (std::size_t i = 0; i < values.size(); ++i)
        values[i] = start[i] + distance * direction[i];
      return loss();
    };
    const double measured = (loss_at(step) - loss_at(-step)) / (2 * step);
    CHECK_THAT(measured, WithinAbs(std::inner_product(gradient.begin(), gradient.end(),
                                                      direction.begin(), 0.0),
                                   5e-3 * length + 2e-4));
  }
  std::ranges::copy(start, values.begin());
}

}  // namespace beliefbench::testing
