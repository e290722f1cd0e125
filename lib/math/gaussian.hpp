#pragma once

#include <beliefbench/learner.hpp>
#include <span>
#include <utility>
#include <vector>

#include "core/matrix.hpp"

namespace beliefbench::math {

double dot_at(Row x, std::span<const double> dense);

// A Gaussian belief N(mean, S) over the weights of one linear output. It is in double precision,
// because rank-one updates of S drift in single.
class Gaussian {
 public:
  // Starts with no weights.
  explicit Gaussian(double prior_variance) : prior_variance_(prior_variance) {}

  // Adds weights at their prior.
  void widen(std::size_t size);
  [[nodiscard]] std::size_t size() const { return mean_.size(); }

  [[nodiscard]] double mean_at(Row x) const;
  // x' S x
  [[nodiscard]] double variance_at(Row x) const;
  // out = S x. Returns x' S x.
  double covariance_times(Row x, std::span<double> out) const;

  // One Gauss-Newton step on a log-likelihood with this slope and negated curvature in mean . x.
  // With u = S x and q = 1 + curvature x . u:  mean += slope u / q;  S -= curvature u u' / q.
  // Exact for a Gaussian likelihood. Returns q.
  double observe(Row x, double slope, double curvature);

  void transfer(auto& archive) {
    archive(std::span(mean_), std::span(covariance_).first(size() * stride_));
  }

  std::span<double> mean() { return mean_; }
  [[nodiscard]] std::span<const double> mean() const { return mean_; }
  View<double> covariance() { return {covariance_.data(), size(), size(), stride_}; }
  [[nodiscard]] View<const double> covariance() const {
    return {covariance_.data(), size(), size(), stride_};
  }

 private:
  double prior_variance_;
  std::vector<double> mean_;
  std::vector<double, CacheAligned<double>> covariance_;
  std::size_t stride_ = 0;  // The matrix is padded with zeros to this size, in whole cache lines.
};

// The same with S cut to its diagonal after each step, so a step costs the row's non-zeros only.
class DiagonalGaussian {
 public:
  explicit DiagonalGaussian(double prior_variance) : prior_variance_(prior_variance) {}

  void widen(std::size_t size) { weights_.resize(size, {0, prior_variance_}); }

  [[nodiscard]] double mean_at(Row x) const;
  [[nodiscard]] double variance_at(Row x) const;
  // x' S y
  [[nodiscard]] double covariance_at(Row x, Row y) const;
  // The mean standard deviation of a weight.
  [[nodiscard]] double mean_spread() const;
  double observe(Row x, double slope, double curvature);
  // Moves the variance of each weight that `x` reads a share `rate` of the way back to the prior's.
  // The weights are taken to drift as independent random walks, but never beyond the prior's
  // spread.
  void forget(Row x, double rate);

  void transfer(auto& archive) { archive(std::span(weights_)); }

 private:
  using Weight = std::pair<double, double>;  // Mean and variance.

  double prior_variance_;
  std::vector<Weight> weights_;
};

// These are inline because a call costs a good part of a short row's step.

inline double DiagonalGaussian::mean_at(Row x) const {
  double sum = 0;
  for (std::size_t k = 0; k < x.values.size(); ++k)
    sum += x.values[k] * weights_[x.indices[k]].first;
  return sum;
}

inline double DiagonalGaussian::variance_at(Row x) const {
  double sum = 0;
  for (std::size_t k = 0; k < x.values.size(); ++k)
    sum += weights_[x.indices[k]].second * x.values[k] * x.values[k];
  return sum;
}

inline double DiagonalGaussian::observe(Row x, double slope, double curvature) {
  const double q = 1 + curvature * variance_at(x);
  const double share = 1 / q;
  for (std::size_t k = 0; k < x.values.size(); ++k) {
    auto& [mean, variance] = weights_[x.indices[k]];
    const double u = variance * x.values[k];
    mean += slope * share * u;
    variance -= curvature * share * u * u;
  }
  return q;
}

}  // namespace beliefbench::math
