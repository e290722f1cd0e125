#include "bandit/objectives.hpp"

#include "bandit/expected_likelihood.hpp"
#include "core/logistic.hpp"

namespace beliefbench::bandit {

nn::FeatureSlope marginal_loss(const LastLayer& layer, const Minibatch& batch, bool literal) {
  return [&layer, &batch, literal](std::size_t first, ConstMatrixView features,
                                   MatrixView d_features) {
    const double share = -1 / static_cast<double>(batch.rows.size());
    std::vector<float> f(layer.features(), 1);  // The constant stays last.
    std::vector<double> spread(layer.belief(0).covariance().stride);
    for (std::size_t r = 0; r < features.rows; ++r) {
      std::ranges::copy(features.row(r), f.begin());
      const std::size_t arm = batch.arms[first + r];
      const double reward = batch.rewards[first + r];
      const nn::Gaussian& belief = layer.belief(arm);
      const double score = belief.mean_at(layer.row(f));
      const double variance = belief.covariance_times(layer.row(f), spread);
      double d_score = (reward - score) / layer.scale(arm);
      double d_variance = -0.5;
      if (layer.likelihood() != Likelihood::real) {
        const double sign = 2 * reward - 1;
        const ExpectedLikelihood expected =
            (literal ? literal_likelihood : reflected_likelihood)(sign * score, variance);
        d_score = sign * expected.d_m;
        d_variance = expected.d_v;
      }
      for (std::size_t i = 0; i < features.cols; ++i) {
        d_features(r, i) =
            static_cast<float>(share * (d_score * belief.mean()[i] + 2 * d_variance * spread[i]));
      }
    }
  };
}

nn::FeatureSlope likelihood_at_mean(const LastLayer& layer, const Minibatch& batch) {
  return [layer, &batch](std::size_t first, ConstMatrixView features, MatrixView d_features) {
    for (std::size_t r = 0; r < features.rows; ++r) {
      const std::size_t arm = batch.arms[first + r];
      const double reward = batch.rewards[first + r];
      const std::span<const double> mean = layer.belief(arm).mean();
      const double score = layer.mean(arm, layer.row(features.row(r))) + mean.back();
      const double d_score = layer.likelihood() == Likelihood::real
                                 ? (reward - score) / layer.scale(arm)
                                 : reward - sigmoid(score);
      for (std::size_t i = 0; i < features.cols; ++i)
        d_features(r, i) = static_cast<float>(d_score * mean[i]);
    }
  };
}

}  // namespace beliefbench::bandit
