#include "evaluation/reward_predictor.hpp"

#include <numeric>

#include "math/logistic.hpp"

namespace beliefbench::evaluation {

RewardPredictor::RewardPredictor(std::size_t features, bool pool, std::size_t actions,
                                 bool two_valued, std::pair<double, double> range)
    : pool_(pool),
      logistic_(two_valued && range.first < range.second),
      range_(std::move(range)),
      calibration_(0.25) {
  const std::size_t arms = pool ? 1 : actions;
  const bool full = features <= 256 && arms * features * features <= std::size_t{1} << 23U;
  const double prior_variance = logistic_ ? 1 : 0.25;
  arms_.assign(arms, full ? Belief(math::Gaussian(prior_variance))
                          : Belief(math::DiagonalGaussian(prior_variance)));
  for (Belief& arm : arms_) std::visit([&](auto& belief) { belief.widen(features + 1); }, arm);
  calibration_.widen(summaries);
  calibration_.mean()[1] = 0.5;
}

Row RewardPredictor::row_of(const policies::Context& context, std::size_t action) {
  return row_.assign(std::get<data::FeatureRows>(*context.inputs).row(context.first + action));
}

std::pair<double, double> RewardPredictor::derivatives(double score, double target) const {
  if (!logistic_) return {target - score, 1};
  const double p = sigmoid(score);
  return {target - p, std::max(p * (1 - p), 1e-6)};
}

Row RewardPredictor::score_actions(const policies::Context& context, std::size_t actions) {
  scores_.resize(actions);
  Row x;
  for (std::size_t a = 0; a < actions; ++a) {
    if (pool_ || a == 0) x = row_of(context, a);
    scores_[a] = std::visit([&](const auto& arm) { return arm.mean_at(x); }, arms_[pool_ ? 0 : a]);
  }
  top_ = static_cast<std::size_t>(index_of_max(scores_));
  second_ = scores_[actions > 1 && top_ == 0 ? 1 : 0];
  for (std::size_t a = 0; a < actions; ++a)
    second_ = a == top_ ? second_ : std::max(second_, scores_[a]);
  return x;
}

std::array<float, RewardPredictor::summaries> RewardPredictor::summarise(std::size_t action,
                                                                         double unit) const {
  const auto scaled = [&](double score) {
    return static_cast<float>(unit > 0 ? std::clamp(score / unit, -20.0, 20.0) : 0);
  };
  const double rival = action == top_ ? second_ : scores_[top_];
  return {1, scaled(scores_[action]), scaled(rival), scores_[action] > rival ? 1.0F : 0.0F};
}

// Both regressions predict a difference from the mean reward so far: in log odds, or for the
// second linear one in standard deviations. No prediction depends on the rewards' unit.
void RewardPredictor::step(const policies::Context& context, std::size_t logged, double reward,
                           std::span<float> expected) {
  const auto [lowest, highest] = range_;
  const double target = logistic_ ? (reward - lowest) / (highest - lowest) : reward;
  const double rate = (count_ * mean_ + 0.5) / (count_ + 1);
  const double base = logistic_ ? std::log(rate / (1 - rate)) : mean_;
  const double unit = logistic_ ? 1 : std::sqrt(squares_ / std::max(count_, 1.0));

  const Row x = score_actions(context, expected.size());
  static constexpr std::array<std::uint32_t, summaries> all = {0, 1, 2, 3};
  for (std::size_t a = 0; a < scores_.size(); ++a) {
    const std::array summary = summarise(a, unit);
    const double score = base + unit * std::inner_product(summary.begin(), summary.end(),
                                                          calibration_.mean().begin(), 0.0);
    expected[a] = static_cast<float>(logistic_ ? lowest + (highest - lowest) * sigmoid(score)
                                               : std::clamp(score, lowest, highest));
  }

  if (unit > 0) {
    const std::array summary = summarise(logged, unit);
    const double score = calibration_.mean_at({all, summary});
    const auto [slope, curvature] =
        logistic_ ? derivatives(base + score, target)
                  : derivatives(score, std::clamp((target - base) / unit, -20.0, 20.0));
    // The scores get better, so what was learnt of the early ones must fade.
    calibration_.forget({all, summary}, 1 / (100 + count_ * count_ / 100));
    calibration_.observe({all, summary}, slope, curvature);
  }
  if (logistic_ || count_ > 0) {
    const Row taken = pool_ ? row_of(context, logged) : x;
    const auto step = derivatives(base + scores_[logged], target);
    std::visit([&](auto& arm) { arm.observe(taken, step.first, step.second); },
               arms_[pool_ ? 0 : logged]);
  }
  count_ += 1;
  const double surprise = target - mean_;
  mean_ += surprise / count_;
  squares_ += surprise * (target - mean_);
}

}  // namespace beliefbench::evaluation
