#include "online/linear.hpp"

#include <algorithm>
#include <tuple>

#include "core/logistic.hpp"

namespace beliefbench::online {

namespace {

// No branch on the score's sign, which no processor could foresee.
inline std::pair<float, float> binary_probabilities(float score) {
  const float odds_against = std::exp(std::min(-score, 80.0F));
  const float positive = 1 / (1 + odds_against);
  return {odds_against * positive, positive};
}

}  // namespace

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
    : bias_(options.flag("bias")),
      scores_(linear_outputs(classes)),
      residuals_(static_cast<std::size_t>(classes)) {}

void LinearLearner::widen(std::size_t features) { resize(features + (bias_ ? 1 : 0)); }

void LinearLearner::link(std::span<float> probabilities) const {
  if (outputs() == 1) {
    std::tie(probabilities[0], probabilities[1]) = binary_probabilities(scores_[0]);
    return;
  }
  std::ranges::copy(scores_, probabilities.begin());
  softmax(probabilities);
}

void LinearLearner::predict(Row x, std::span<float> probabilities) {
  row_ = x;
  round_scores(x, scores_);
  if (outputs() > 1) {
    link(probabilities);
    for (std::size_t o = 0; o < outputs(); ++o) residuals_[o] = -probabilities[o];
    return;
  }
  // A round is one chain of dependent steps, which each trip through memory makes longer. So the
  // residual of either label is stored at once.
  const auto [negative, positive] = binary_probabilities(scores_[0]);
  residuals_[0] = -positive;
  residuals_[1] = 1 - positive;
  probabilities[0] = negative;
  probabilities[1] = positive;
}

void LinearLearner::learn(int label) {
  float& own = residuals_[static_cast<std::size_t>(label)];
  if (outputs() == 1) return update(row_, label, {&own, 1});
  own += 1;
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
