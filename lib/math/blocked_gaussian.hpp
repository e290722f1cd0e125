#pragma once

#include <array>

#include "math/gaussian.hpp"

namespace beliefbench::math {

// A Gaussian whose rank-one updates reach the matrix in blocks. Rewriting the matrix is bound by
// memory, so the latest update vectors wait as the rows of V, and the covariance is S - V' V. A
// full block is folded in as one symmetric product. The results equal Gaussian's up to rounding.
class BlockedGaussian {
 public:
  explicit BlockedGaussian(double prior_variance)
      : prior_variance_(prior_variance), folded_(prior_variance) {}

  // These are as in Gaussian and DiagonalGaussian.
  void widen(std::size_t size);
  [[nodiscard]] double mean_at(Row x) const { return folded_.mean_at(x); }
  [[nodiscard]] double variance_at(Row x) const;
  [[nodiscard]] double mean_spread() const;
  void observe(Row x, double slope, double curvature);
  void forget(Row x, double rate);
  std::span<double> mean() { return folded_.mean(); }

  void transfer(auto& archive) {
    archive(folded_, std::span(by_update_), std::span(by_weight_), waiting_);
    archive.require(waiting_ < block);
  }

 private:
  static constexpr std::size_t block = 32;
  // A smaller matrix stays in the first-level cache, where updating it at once is quicker.
  static constexpr std::size_t least_blocked_size = 80;
  using Projections = std::array<double, block>;

  // V x
  [[nodiscard]] Projections project(Row x) const;
  [[nodiscard]] double variance_of(std::size_t weight) const;
  [[nodiscard]] View<double> updates(std::size_t count);
  void fold();

  double prior_variance_;
  Gaussian folded_;  // The mean, and S.
  std::size_t waiting_ = 0;
  std::vector<double, CacheAligned<double>> by_update_;  // V
  std::vector<double, CacheAligned<double>> by_weight_;  // V', for the products with sparse rows.
};

}  // namespace beliefbench::math
