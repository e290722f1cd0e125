#pragma once

#include <beliefbench/learner.hpp>
#include <span>
#include <vector>

#include "core/matrix.hpp"

namespace beliefbench::nn {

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
  // The mean standard deviation of a weight.
  [[nodiscard]] double mean_spread() const;

  // One Gauss-Newton step on a log-likelihood with this slope and negated curvature in mean . x.
  // With u = S x and q = 1 + curvature x . u:  mean += slope u / q;  S -= curvature u u' / q.
  // Exact for a Gaussian likelihood. Returns q.
  double observe(Row x, double slope, double curvature);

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
  std::size_t stride_ = 0;  // Rows are padded with zeros to whole cache lines.
};

}  // namespace beliefbench::nn
