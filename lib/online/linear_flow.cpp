// BFLO for logistic regression: predict with a draw from the belief, step from that draw, and let
// the belief flow after it. The belief starts at N(0, prior_std^2 I).
#include <algorithm>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "kernels/diagonal_flow.hpp"
#include "online/flows.hpp"
#include "online/linear.hpp"
#include "online/settings.hpp"

namespace beliefbench::online {
namespace {

void require_full_flow_memory(std::size_t weights) {
  const auto d = static_cast<double>(weights);
  require_memory(8 * d * d, fmt::format("a full flow over {} weights", weights),
                 "use --flow diagonal");
}

// A zero input hides its weights' draws and leaves them in place, so only the others are gathered.
class DiagonalFlowLearner final : public LinearLearner {
 public:
  DiagonalFlowLearner(const Options& options, int classes, const Rng& rng)
      : LinearLearner(options, classes),
        schedule_(options),
        prior_std_(options.single("prior-std")),
        non_expansive_(options.flag("non-expansive")),
        rng_(rng) {}

  std::optional<double> mean_spread() override { return mean_of(spread_); }

 private:
  void resize(std::size_t inputs) override {
    mean_.resize(inputs * outputs());
    spread_.resize(mean_.size(), prior_std_);
  }

  void mean_scores(Row x, std::span<float> scores) override { score(x, mean_, scores); }

  // Rows are short, so draws are made in bulk and handed out. Each output's may be read on to the
  // end of a vector.
  void take_draws(std::size_t inputs) {
    const std::size_t count = inputs * outputs();
    if (count + whole_lines(1) > unused_.size()) {
      supply_.resize(std::max<std::size_t>(count + whole_lines(1), 1024));
      rng_.fill_normal(supply_);
      unused_ = supply_;
    }
    draws_ = {unused_.data(), outputs(), whole_lines(inputs), inputs};
    unused_ = unused_.subspan(count);
  }

  void round_scores(Row x, std::span<float> scores) override {
    take_draws(std::max<std::size_t>(inputs_of(x), 1));
    const MatrixView gathered = gathered_.reshape(3 * outputs(), draws_.cols);
    for_each_output([&](std::size_t o, auto n) {
      float* const values = &gathered(3 * o, 0);
      float* const means = &gathered(3 * o + 1, 0);
      float* const spreads = &gathered(3 * o + 2, 0);
      const float* const draws = &draws_(o, 0);
      // The lanes after the last input are flowed too, and then ignored.
      for (float* row : {values, means, spreads})
        std::fill_n(row + gathered.cols - whole_lines(1), whole_lines(1), 1.0F);
      float sum = 0;
      float other = 0;
      std::size_t k = 0;
      for_each_input(x, [&](std::size_t input, float value) {
        const float mean = means[k] = mean_[input * n + o];
        const float spread = spreads[k] = spread_[input * n + o];
        values[k] = value;
        sum = std::exchange(other, sum + value * (mean + spread * draws[k++]));
      });
      scores[o] = sum + other;
    });
  }

  void update(Row x, int /*label*/, std::span<const float> residuals) override {
    const float rate = schedule_.next();
    for_each_output([&](std::size_t o, auto n) {
      const std::span<float> means = gathered_.row(3 * o + 1);
      const std::span<float> spreads = gathered_.row(3 * o + 2);
      kernels::flow_weights(draws_.row(o), rate * residuals[o], gathered_.row(3 * o),
                            non_expansive_, means, spreads);
      std::size_t k = 0;
      for_each_input(x, [&](std::size_t input, float /*value*/) {
        mean_[input * n + o] = means[k];
        spread_[input * n + o] = spreads[k++];
      });
    });
  }

  double score_variance(Row x, std::size_t output) override {
    double sum = 0;
    for_each_input(x, [&](std::size_t input, double value) {
      const double term = value * spread_[input * outputs() + output];
      sum += term * term;
    });
    return sum;
  }

  RateSchedule schedule_;
  float prior_std_;
  bool non_expansive_;
  Rng rng_;
  Floats mean_;
  Floats spread_;
  Floats supply_;
  std::span<const float> unused_;
  ConstMatrixView draws_;
  Matrix gathered_;  // For each output, three rows: the round's inputs, means and spreads.
};

class SphericalFlowLearner final : public LinearLearner {
 public:
  SphericalFlowLearner(const Options& options, int classes, const Rng& rng)
      : LinearLearner(options, classes),
        schedule_(options),
        rng_(rng),
        belief_{{}, options.real("prior-std"), options.flag("non-expansive")} {}

  std::optional<double> mean_spread() override { return belief_.spread; }

 private:
  void resize(std::size_t inputs) override {
    for (Floats* values : {&belief_.mean, &draws_, &weights_}) values->resize(inputs * outputs());
  }
  void mean_scores(Row x, std::span<float> scores) override { score(x, belief_.mean, scores); }
  void round_scores(Row x, std::span<float> scores) override {
    rng_.fill_normal(draws_);
    belief_.sample(draws_, weights_);
    score(x, weights_, scores);
  }
  void update(Row x, int /*label*/, std::span<const float> residuals) override {
    step(x, residuals, schedule_.next(), weights_);
    belief_.flow(draws_, weights_);
  }
  double score_variance(Row x, std::size_t /*output*/) override {
    double sum = 0;
    for_each_input(x, [&](std::size_t /*input*/, double value) { sum += value * value; });
    return sum * belief_.spread * belief_.spread;
  }

  RateSchedule schedule_;
  Rng rng_;
  SphericalBelief belief_;
  Floats draws_;
  Floats weights_;
};

class FullFlowLearner final : public LinearLearner {
 public:
  FullFlowLearner(const Options& options, int classes, const Rng& rng)
      : LinearLearner(options, classes),
        schedule_(options),
        prior_std_(options.real("prior-std")),
        rng_(rng),
        belief_{{}, {}, options.flag("non-expansive")} {}

  std::optional<double> mean_spread() override { return belief_.factor.rowwise().norm().mean(); }

 private:
  void resize(std::size_t inputs) override {
    single_draws_.resize(inputs * outputs());
    require_full_flow_memory(single_draws_.size());
    const auto d = static_cast<Eigen::Index>(single_draws_.size());
    belief_.mean.conservativeResizeLike(Eigen::VectorXd::Zero(d));
    belief_.factor.conservativeResizeLike(prior_std_ * Eigen::MatrixXd::Identity(d, d));
  }
  void mean_scores(Row x, std::span<float> scores) override {
    score(x, belief_.mean.data(), scores);
  }
  void round_scores(Row x, std::span<float> scores) override {
    rng_.fill_normal(single_draws_);
    draws_ = Eigen::VectorXf::Map(single_draws_.data(), belief_.mean.size()).cast<double>();
    belief_.sample(draws_, work_);
    score(x, work_.data(), scores);
  }
  void update(Row x, int /*label*/, std::span<const float> residuals) override {
    work_.setZero();
    step(x, residuals, schedule_.next(), work_.data());
    belief_.flow(draws_, work_);
  }
  double score_variance(Row x, std::size_t output) override {
    work_.setZero(belief_.mean.size());
    for_each_input(x, [&](std::size_t input, double value) {
      work_ +=
          value *
          belief_.factor.row(static_cast<Eigen::Index>(input * outputs() + output)).transpose();
    });
    return work_.squaredNorm();
  }

  RateSchedule schedule_;
  double prior_std_;
  Rng rng_;
  FullBelief belief_;
  Floats single_draws_;
  Eigen::VectorXd draws_;
  Eigen::VectorXd work_;
};

}  // namespace

Method belief_flow_method() {
  const auto settle = [](Options& options, const StreamShape& shape, Preset /*preset*/) {
    settle_flow(options);
    if (!options.is("flow", "full")) return;
    require_full_flow_memory((shape.features + 1) * linear_outputs(shape.classes));
  };
  const auto make = [](const Options& options, int classes, const Rng& rng) {
    if (options.is("flow", "full")) return make_linear<FullFlowLearner>(options, classes, rng);
    if (options.is("flow", "spherical"))
      return make_linear<SphericalFlowLearner>(options, classes, rng);
    return make_linear<DiagonalFlowLearner>(options, classes, rng);
  };
  return {{"bflo", "belief flows", true,
           linear_options({learning_rate_option("0.001"), decay_option(),
                           prior_std_option("0.05", "0.2"),
                           flow_option({"diagonal", "spherical", "full"}), non_expansive_option()}),
           settle},
          make,
          {"learning-rate", 0.03}};
}

}  // namespace beliefbench::online
