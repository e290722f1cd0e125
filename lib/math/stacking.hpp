#pragma once

#include <Eigen/Core>
#include <Eigen/LU>
#include <span>

namespace beliefbench::math {

// The weights of two predictors, learnt online from predictions that they made before they saw the
// outcome (stacking, Wolpert 1992). The weights have a Gaussian belief and drift as a random walk,
// so they follow a predictor that overtakes the other. They start at a half each and stay >= 0.
class Stacking {
 public:
  Stacking(double prior_variance, double drift_variance)
      : prior_variance_(prior_variance),
        drift_variance_(drift_variance),
        covariance_(prior_variance * Eigen::Matrix2d::Identity()) {}

  [[nodiscard]] const Eigen::Vector2d& weights() const { return weights_; }

  // One Newton step on a log-likelihood with this slope and negated curvature in the weights.
  void observe(const Eigen::Vector2d& slope, const Eigen::Matrix2d& curvature) {
    covariance_ += drift_variance_ * (Eigen::Matrix2d::Identity() - covariance_ / prior_variance_);
    covariance_ = (covariance_.inverse() + curvature).inverse().eval();
    weights_ = (weights_ + covariance_ * slope).cwiseMax(0);
  }

  void transfer(auto& archive) {
    archive(std::span(weights_.data(), 2), std::span(covariance_.data(), 4));
  }

 private:
  double prior_variance_;
  double drift_variance_;
  Eigen::Matrix2d covariance_;
  Eigen::Vector2d weights_{0.5, 0.5};
};

}  // namespace beliefbench::math
