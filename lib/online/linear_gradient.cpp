// Linear learners that keep one weight vector: SGD, Langevin and AdaGrad.
#include "online/lazy_noise.hpp"
#include "online/linear.hpp"
#include "online/settings.hpp"

namespace beliefbench::online {
namespace {

class Sgd : public LinearLearner {
 public:
  Sgd(const Options& options, int classes, const Rng& rng)
      : LinearLearner(options, classes),
        schedule_(options),
        prior_std_(options.single("prior-std")),
        initial_(rng.fork("weights")) {}

 protected:
  void resize(std::size_t inputs) override {
    grow_with_normals(weights_, inputs * outputs(), prior_std_, initial_);
  }
  void mean_scores(Row x, std::span<float> scores) override { score(x, weights_, scores); }
  void update(Row x, int /*label*/, std::span<const float> residuals) override {
    rate_ = schedule_.next();
    step(x, residuals, rate_, weights_);
  }

  MatrixView weights() {
    return {weights_.data(), weights_.size() / outputs(), outputs(), outputs()};
  }
  [[nodiscard]] float last_rate() const { return rate_; }

 private:
  RateSchedule schedule_;
  float rate_ = 0;
  float prior_std_;
  Rng initial_;
  Floats weights_;
};

// Welling and Teh (2011), the slides' BLANG. Their noise, sqrt(2 rate) an example, ruins the
// model, so it has a temperature.
class Langevin final : public Sgd {
 public:
  Langevin(const Options& options, int classes, const Rng& rng)
      : Sgd(options, classes, rng), noise_(options.real("temperature"), rng.fork("noise")) {}

 private:
  void resize(std::size_t inputs) override {
    Sgd::resize(inputs);
    noise_.widen(inputs);
  }
  void mean_scores(Row x, std::span<float> scores) override {
    noise_.pay(with_bias(x), weights());
    Sgd::mean_scores(x, scores);
  }
  void update(Row x, int label, std::span<const float> residuals) override {
    Sgd::update(x, label, residuals);
    noise_.accrue(last_rate());
  }

  LazyNoise noise_;
};

// Duchi, Hazan and Singer (2011), diagonal, from zero weights.
class AdaGrad final : public LinearLearner {
 public:
  AdaGrad(const Options& options, int classes)
      : LinearLearner(options, classes), rate_(options.single("learning-rate")) {}

 private:
  void resize(std::size_t inputs) override {
    weights_.resize(inputs * outputs());
    squares_.resize(weights_.size(), 1e-10F);
  }
  void mean_scores(Row x, std::span<float> scores) override { score(x, weights_, scores); }
  void update(Row x, int /*label*/, std::span<const float> residuals) override {
    for_each_weight(x, [&](std::size_t i, std::size_t o, float value) {
      const float descent = residuals[o] * value;
      squares_[i] += descent * descent;
      weights_[i] += rate_ * descent / std::sqrt(squares_[i]);
    });
  }

  float rate_;
  Floats weights_;
  Floats squares_;
};

std::vector<OptionSpec> linear_sgd_options() {
  return linear_options(
      {learning_rate_option("0.001"), decay_option(), prior_std_option("0.01", "0.2")});
}

}  // namespace

Method sgd_method() {
  return {{"sgd", "stochastic gradient descent", true, linear_sgd_options()},
          make_linear<Sgd>,
          {"learning-rate", 0.03}};
}

Method langevin_method() {
  std::vector<OptionSpec> options = linear_sgd_options();
  options.push_back(temperature_option("0.0001", "0.005"));
  return {{"langevin", "SGD with Gaussian noise on every weight", true, options},
          make_linear<Langevin>,
          {"learning-rate", 0.03}};
}

Method adagrad_method() {
  return {{"adagrad", "SGD with a falling rate for each weight", false,
           linear_options({learning_rate_option("")})},
          make_linear<AdaGrad>,
          {"learning-rate", 0.3}};
}

}  // namespace beliefbench::online
