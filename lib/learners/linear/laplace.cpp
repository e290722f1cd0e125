// Bayesian logistic regression by the online Laplace approximation: one Gauss-Newton (extended
// Kalman) step for each example.
#include "learners/linear/gaussian_filter.hpp"

namespace beliefbench::learners {
namespace {

template <class Belief>
class Laplace final : public GaussianFilter<Belief> {
 public:
  Laplace(const Options& options, int classes)
      : GaussianFilter<Belief>(options, classes, options.real("prior-std"), 1) {}

 private:
  void update(const Example& example, std::span<const float> residuals) override {
    const Row x = this->with_bias(example.x);
    for (std::size_t o = 0; o < this->outputs(); ++o) {
      const double miss = std::abs(residuals[o]);  // p or 1 - p
      this->belief(o).observe(x, residuals[o], miss * (1 - miss));
    }
  }
};

}  // namespace

Method laplace_method() {
  return filter_method<Laplace>({"laplace", "online Bayesian logistic regression", true,
                                 linear_options({prior_std_option("auto", "")})},
                                ladder("prior-std", 1));
}

}  // namespace beliefbench::learners
