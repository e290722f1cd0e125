#include "math/blocked_gaussian.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "kernels/covariance.hpp"

namespace beliefbench::math {
namespace {

double sum_of_squares(std::span<const double> values) {
  return std::transform_reduce(values.begin(), values.end(), values.begin(), 0.0);
}

}  // namespace

// The extra cache line keeps the rows from sharing cache sets where the width is a power of two.
View<double> BlockedGaussian::updates(std::size_t count) {
  const std::size_t padded = folded_.covariance().stride;
  return {by_update_.data(), count, padded, padded + 8};
}

void BlockedGaussian::widen(std::size_t size) {
  if (size == folded_.size()) return;
  fold();
  folded_.widen(size);
  if (size < least_blocked_size) return;
  by_update_.assign(block * updates(0).stride, 0);
  by_weight_.assign(size * block, 0);
}

void BlockedGaussian::fold() {
  if (waiting_ == 0) return;
  View<double> padded = folded_.covariance();
  padded.rows = padded.cols = padded.stride;
  kernels::subtract_gram(updates(std::exchange(waiting_, 0)), padded);
}

BlockedGaussian::Projections BlockedGaussian::project(Row x) const {
  Projections projections{};
  // One panel of the whole block takes no longer than a few single columns.
  if (waiting_ > 0)
    kernels::combine_rows(x, {by_weight_.data(), folded_.size(), block, block}, projections);
  return projections;
}

double BlockedGaussian::variance_at(Row x) const {
  const Projections projections = project(x);
  return std::max(folded_.variance_at(x) - sum_of_squares(std::span(projections).first(waiting_)),
                  0.0);
}

double BlockedGaussian::variance_of(std::size_t weight) const {
  const double folded = folded_.covariance()(weight, weight);
  return waiting_ == 0 ? folded : folded - sum_of_squares({&by_weight_[weight * block], waiting_});
}

double BlockedGaussian::mean_spread() const {
  double sum = 0;
  for (std::size_t i = 0; i < folded_.size(); ++i) sum += std::sqrt(std::max(variance_of(i), 0.0));
  return sum / static_cast<double>(folded_.size());
}

void BlockedGaussian::forget(Row x, double rate) {
  for (const std::uint32_t i : x.indices)
    folded_.covariance()(i, i) += rate * (prior_variance_ - variance_of(i));
}

void BlockedGaussian::observe(Row x, double slope, double curvature) {
  if (by_update_.empty()) {
    folded_.observe(x, slope, curvature);
    return;
  }
  // u = S x - V' V x, computed in the row that it will wait in.
  const std::span<double> u = updates(block).row(waiting_);
  kernels::combine_rows(x, folded_.covariance(), u);
  const Projections projections = project(x);
  kernels::subtract_rows(std::span(projections).first(waiting_), updates(waiting_), u);
  const double q = 1 + curvature * std::max(dot_at(x, u), 0.0);
  const double gain = slope / q;
  const double root = std::sqrt(curvature / q);
  const std::span<double> mean = folded_.mean();
  double* const column = &by_weight_[waiting_];
  for (std::size_t i = 0; i < mean.size(); ++i) {
    const double value = u[i];
    mean[i] += gain * value;
    column[i * block] = u[i] = root * value;
  }
  if (++waiting_ == block) fold();
}

}  // namespace beliefbench::math
