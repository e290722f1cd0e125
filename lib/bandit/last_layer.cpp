#include "bandit/last_layer.hpp"

#include <Eigen/Cholesky>
#include <numeric>

#include "core/error.hpp"
#include "core/logistic.hpp"
#include "kernels/covariance.hpp"
#include "kernels/vector_ops.hpp"

namespace beliefbench::bandit {
namespace {

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

View<double> view_of(RowMajor& matrix, Eigen::Index rows) {
  const auto cols = static_cast<std::size_t>(matrix.cols());
  return {matrix.data(), static_cast<std::size_t>(rows), cols, cols};
}

// Settling drops --last-layer where the rewards are real.
Likelihood likelihood_of(const Options& options) {
  if (!options.has("last-layer")) return Likelihood::real;
  return options.is("last-layer", "logistic") ? Likelihood::logistic : Likelihood::linear;
}

}  // namespace

LastLayer::LastLayer(std::size_t arms, std::size_t features, Likelihood likelihood,
                     double prior_precision, double noise_variance)
    : likelihood_(likelihood),
      prior_precision_(prior_precision),
      noise_precision_(1 / noise_variance),
      all_features_(features),
      arms_(arms, {nn::Gaussian(1 / prior_precision)}) {
  std::iota(all_features_.begin(), all_features_.end(), 0);
  for (Arm& arm : arms_) arm.belief.widen(features);
}

LastLayer::LastLayer(std::size_t arms, std::size_t features, const Options& options)
    : LastLayer(arms, features, likelihood_of(options), options.real("prior-precision"),
                options.has("noise-variance") ? options.real("noise-variance") : 1) {}

double LastLayer::scale(std::size_t arm) const {
  return likelihood_ == Likelihood::real ? arms_[arm].noise_scale / (arms_[arm].noise_shape - 1)
                                         : 1;
}

double LastLayer::most_variance(std::size_t arm, Row f) const {
  constexpr double room_for_rounding = 1.001;
  return room_for_rounding * scale(arm) * kernels::dot(f.values, f.values) / prior_precision_;
}

int LastLayer::classify(Row f) const {
  if (arms() == 1) return mean(0, f) > 0 ? 1 : 0;
  std::vector<double> means(arms());
  for (std::size_t arm = 0; arm < arms(); ++arm) means[arm] = mean(arm, f);
  return index_of_max(means);
}

LastLayer::Derivatives LastLayer::derivatives(double score, float reward) const {
  if (likelihood_ == Likelihood::logistic) {
    const double p = sigmoid(score);
    return {reward - p, std::max(p * (1 - p), 1e-12)};
  }
  const double target = likelihood_ == Likelihood::linear ? 6 * reward - 3 : reward;
  return {(target - score) * noise_precision_, noise_precision_};
}

void LastLayer::observe(std::size_t arm, Row f, float reward) {
  Arm& own = arms_[arm];
  const auto [slope, curvature] = derivatives(mean(arm, f), reward);
  const double q = own.belief.observe(f, slope, curvature);
  own.noise_shape += 0.5;
  own.noise_scale += slope * slope / (2 * curvature * q);
}

// Moves the mean by one Newton step, sets S to the inverse curvature there, and returns the step's
// squared length in that curvature.
double LastLayer::newton_step(Arm& arm, ConstMatrixView features,
                              std::span<const Evidence> evidence, bool at_zero) const {
  const auto d = static_cast<Eigen::Index>(features.cols);
  Eigen::Map<Eigen::VectorXd> mean(arm.belief.mean().data(), d);
  // A row is sqrt(curvature) (f, slope / curvature), so one Gram matrix holds the curvature, the
  // gradient below it, and the residual sum of squares in the corner.
  constexpr Eigen::Index chunk = 48;
  const Eigen::Index padded = (d + 8) / 8 * 8;
  RowMajor gram = RowMajor::Zero(padded, padded);
  RowMajor rows = RowMajor::Zero(chunk, padded);
  Eigen::Index filled = 0;
  double count = 0;
  for (const Evidence& pull : evidence) {
    // An arm's rows are scattered over the buffer.
    if (constexpr std::ptrdiff_t ahead = 8; &evidence.back() - &pull >= ahead) {
      for (std::size_t j = 0; j < features.cols; j += 16)
        __builtin_prefetch(&features((&pull)[ahead].row, j));
    }
    const std::span<const float> f = features.row(pull.row);
    const auto [slope, curvature] =
        derivatives(at_zero ? 0 : arm.belief.mean_at(row(f)), pull.reward);
    const double root = std::sqrt(pull.weight * curvature);
    kernels::widen_scaled(root, f, {&rows(filled, 0), f.size()});
    rows(filled, d) = root * slope / curvature;
    count += pull.weight;
    if (++filled < chunk && &pull != &evidence.back()) continue;
    kernels::add_gram(view_of(rows, filled), view_of(gram, padded));
    filled = 0;
  }

  Eigen::MatrixXd precision = gram.topLeftCorner(d, d);
  precision.diagonal().array() += prior_precision_;
  const Eigen::LLT<Eigen::MatrixXd> cholesky(precision);
  const Eigen::VectorXd gradient = gram.row(d).head(d).transpose() - prior_precision_ * mean;
  const Eigen::VectorXd step = cholesky.solve(gradient);
  if (cholesky.info() != Eigen::Success || !step.allFinite())
    throw Diverged("the last layer cannot be fitted to these features");
  mean += step;
  const Eigen::MatrixXd inverse = cholesky.solve(Eigen::MatrixXd::Identity(d, d));
  const View<double> covariance = arm.belief.covariance();
  const Eigen::OuterStride<> stride(static_cast<Eigen::Index>(covariance.stride));
  Eigen::Map<RowMajor, 0, Eigen::OuterStride<>>(covariance.data, d, d, stride) =
      inverse.selfadjointView<Eigen::Lower>();

  const double gain = step.dot(gradient);
  arm.noise_shape = noise_prior + count / 2;
  arm.noise_scale = noise_prior + std::max(gram(d, d) - gain, 0.0) / 2;
  return gain;
}

void LastLayer::refit(std::size_t arm, ConstMatrixView features,
                      std::span<const Evidence> evidence) {
  Arm& own = arms_[arm];
  std::ranges::fill(own.belief.mean(), 0);
  newton_step(own, features, evidence, true);  // Exact for a Gaussian likelihood.
  if (likelihood_ != Likelihood::logistic) return;
  for (int step = 0; step < 25; ++step) {
    if (newton_step(own, features, evidence, false) < 1e-4) return;
  }
}

}  // namespace beliefbench::bandit
