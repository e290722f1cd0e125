// Linear learners that filter a Gaussian belief: AROW and the online Laplace approximation.
// With more than two classes each has a belief of its own, with no covariance between them.
#include <algorithm>

#include "core/error.hpp"
#include "core/memory.hpp"
#include "nn/gaussian.hpp"
#include "online/linear.hpp"
#include "online/settings.hpp"

namespace beliefbench::online {
namespace {

void require_covariance_memory(std::size_t inputs, std::size_t outputs) {
  const auto d = static_cast<double>(inputs);
  require_memory(8 * d * d * static_cast<double>(outputs),
                 fmt::format("a full covariance over {} inputs", inputs),
                 "use --method arow-diag, which keeps only its diagonal");
}

void settle_covariance(Options& /*options*/, const StreamShape& shape, Preset /*preset*/) {
  require_covariance_memory(shape.features + 1, linear_outputs(shape.classes));
}

// nn::Gaussian's interface, with S cut to its diagonal after each step.
class DiagonalGaussian {
 public:
  explicit DiagonalGaussian(double prior_variance) : prior_variance_(prior_variance) {}

  void widen(std::size_t size) { weights_.resize(size, {0, prior_variance_}); }
  [[nodiscard]] double mean_at(Row x) const {
    double sum = 0;
    for (std::size_t k = 0; k < x.values.size(); ++k)
      sum += x.values[k] * weights_[x.indices[k]].mean;
    return sum;
  }
  [[nodiscard]] double variance_at(Row x) const {
    double sum = 0;
    for (std::size_t k = 0; k < x.values.size(); ++k) {
      sum += weights_[x.indices[k]].variance * x.values[k] * x.values[k];
    }
    return sum;
  }
  [[nodiscard]] double mean_spread() const {
    double sum = 0;
    for (const Weight& weight : weights_) sum += std::sqrt(std::max(weight.variance, 0.0));
    return sum / static_cast<double>(weights_.size());
  }
  void observe(Row x, double slope, double curvature) {
    const double share = 1 / (1 + curvature * variance_at(x));
    for (std::size_t k = 0; k < x.values.size(); ++k) {
      Weight& weight = weights_[x.indices[k]];
      const double u = weight.variance * x.values[k];
      weight.mean += slope * share * u;
      weight.variance -= curvature * share * u * u;
    }
  }

 private:
  struct Weight {
    double mean;
    double variance;
  };
  double prior_variance_;
  std::vector<Weight> weights_;
};

template <class Belief>
class Filter : public LinearLearner {
 public:
  // A score is `gain` times mean . x.
  Filter(const Options& options, int classes, double prior_std, double gain)
      : LinearLearner(options, classes),
        beliefs_(outputs(), Belief(prior_std * prior_std)),
        gain_(gain) {}

  std::optional<double> mean_spread() final {
    double sum = 0;
    for (const Belief& belief : beliefs_) sum += belief.mean_spread();
    return sum / static_cast<double>(outputs());
  }

 protected:
  Belief& belief(std::size_t output) { return beliefs_[output]; }

  void resize(std::size_t inputs) final {
    if constexpr (std::is_same_v<Belief, nn::Gaussian>)
      require_covariance_memory(inputs, outputs());
    for (Belief& belief : beliefs_) belief.widen(inputs);
  }
  void mean_scores(Row x, std::span<float> scores) final {
    x = with_bias(x);
    for (std::size_t o = 0; o < outputs(); ++o)
      scores[o] = static_cast<float>(gain_ * beliefs_[o].mean_at(x));
  }
  double score_variance(Row x, std::size_t output) final {
    return gain_ * gain_ * beliefs_[output].variance_at(with_bias(x));
  }

 private:
  std::vector<Belief> beliefs_;
  double gain_;
};

// Crammer, Kulesza and Dredze (2009), with S = I at first: where the margin is below 1, observe
// a margin of 1 with noise variance r. More classes are each set against the rest. AROW has no
// probabilities. Its squared hinge loss is least at margin 2 p - 1, which sigmoid(2 margin) inverts
// to first order.
template <class Belief>
class Arow final : public Filter<Belief> {
 public:
  Arow(const Options& options, int classes)
      : Filter<Belief>(options, classes, 1, 2), precision_(1 / options.real("regularization")) {}

 private:
  void update(Row x, int label, std::span<const float> /*residuals*/) override {
    x = this->with_bias(x);
    for (std::size_t o = 0; o < this->outputs(); ++o) {
      const double target = label == (this->outputs() == 1 ? 1 : static_cast<int>(o)) ? 1 : -1;
      const double margin = this->last_scores()[o] / 2.0;
      if (target * margin < 1)
        this->belief(o).observe(x, (target - margin) * precision_, precision_);
    }
  }

  double precision_;
};

// Bayesian logistic regression by one Gauss-Newton (extended Kalman) step an example.
class Laplace final : public Filter<nn::Gaussian> {
 public:
  Laplace(const Options& options, int classes)
      : Filter(options, classes, options.real("prior-std"), 1) {}

 private:
  void update(Row x, int /*label*/, std::span<const float> residuals) override {
    x = with_bias(x);
    for (std::size_t o = 0; o < outputs(); ++o) {
      const double miss = std::abs(residuals[o]);  // p or 1 - p
      belief(o).observe(x, residuals[o], miss * (1 - miss));
    }
  }
};

std::vector<OptionSpec> arow_options() {
  return linear_options({{.name = "regularization",
                          .help = "AROW's r; auto picks it on a prefix of the online stream",
                          .fallback = "auto",
                          .paper = "10",
                          .words = {"auto"},
                          .least = 1e-6}});
}

}  // namespace

Method arow_method() {
  return {{"arow", "adaptive regularisation of weights, full covariance", true, arow_options(),
           settle_covariance},
          make_linear<Arow<nn::Gaussian>>,
          {"regularization", 3}};
}

Method diagonal_arow_method() {
  return {{"arow-diag", "AROW with a diagonal covariance", false, arow_options()},
          make_linear<Arow<DiagonalGaussian>>,
          {"regularization", 3}};
}

Method laplace_method() {
  return {{"laplace", "online Bayesian logistic regression, full covariance", false,
           linear_options({prior_std_option("auto", "")}), settle_covariance},
          make_linear<Laplace>,
          {"prior-std", 1}};
}

}  // namespace beliefbench::online
