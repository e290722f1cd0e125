#include "online/linear.hpp"

#include <algorithm>

#include "core/logistic.hpp"

namespace beliefbench::online {

std::size_t linear_outputs(int classes) {
  return classes == 2 ? 1 : static_cast<std::size_t>(classes);
}

std::vector<OptionSpec> linear_options(std::vector<OptionSpec> own) {
  own.push_back({.name = "bias",
                 .help = "add a constant input",
                 .kind = OptionSpec::Kind::flag,
                 .fallback = "true",
                 .paper = "false"});
  own.push_back(label_noise_option());
  return own;
}

std::vector<Method> linear_methods() {
  return {arow_method(),          sgd_method(),     langevin_method(), belief_flow_method(),
          diagonal_arow_method(), laplace_method(), adagrad_method()};
}

LinearLearner::LinearLearner(const Options& options, int classes)
    : bias_(options.flag("bias")), scores_(linear_outputs(classes)), residuals_(scores_.size()) {}

void LinearLearner::widen(std::size_t features) { resize(features + (bias_ ? 1 : 0)); }

void LinearLearner::link(std::span<float> probabilities) const {
  if (outputs() > 1) {
    std::ranges::copy(scores_, probabilities.begin());
    softmax(probabilities);
    return;
  }
  // No branch on the score's sign, which no processor could foresee.
  const float odds_against = std::exp(std::min(-scores_[0], 80.0F));
  probabilities[1] = 1 / (1 + odds_against);
  probabilities[0] = odds_against * probabilities[1];
}

void LinearLearner::predict(Row x, std::span<float> probabilities) {
  row_ = x;
  round_scores(x, scores_);
  link(probabilities);
  const std::size_t first = probabilities.size() - outputs();
  for (std::size_t o = 0; o < outputs(); ++o) residuals_[o] = -probabilities[first + o];
}

void LinearLearner::learn(int label) {
  if (outputs() == 1) {
    residuals_[0] += static_cast<float>(label);
  } else {
    residuals_[static_cast<std::size_t>(label)] += 1;
  }
  update(row_, label, residuals_);
}

void LinearLearner::classify(Row x, std::span<float> probabilities) {
  mean_scores(x, scores_);
  link(probabilities);
}

void LinearLearner::classify_averaged(Row x, std::span<float> probabilities) {
  mean_scores(x, scores_);
  for (std::size_t o = 0; o < outputs(); ++o) {
    scores_[o] *= static_cast<float>(moderation(score_variance(x, o)));
  }
  link(probabilities);
}

}  // namespace beliefbench::online
