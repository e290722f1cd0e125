#include "bandit/explorer.hpp"

#include "core/error.hpp"
#include "core/logistic.hpp"

namespace beliefbench::bandit {

Explorer::Explorer(const Options& options, const Rng& rng) : rng_(rng.fork("exploration")) {
  if (options.is("explore", "thompson")) rule_ = Rule::thompson;
  if (options.is("explore", "ucb")) rule_ = Rule::ucb;
  if (options.is("explore", "epsilon")) rule_ = Rule::epsilon;
  if (rule_ == Rule::ucb) amount_ = options.real("alpha");
  if (rule_ == Rule::epsilon) amount_ = options.real("epsilon");
}

// A pool's candidates share one posterior, so one weight vector must be drawn for them all. Their
// scores are then Gaussian with covariance F S F', whose small Cholesky factor does instead. It is
// singular when two candidates are the same, which the zero pivots allow for.
void Explorer::add_joint_draw(const LastLayer& layer, std::span<const Row> candidates) {
  const std::size_t n = candidates.size();
  std::vector<double> spread(layer.features());
  std::vector<double> factor(n * n);
  for (std::size_t j = 0; j < n; ++j) {
    const double variance = layer.belief(0).covariance_times(candidates[j], spread);
    for (std::size_t i = j; i < n; ++i) {
      double rest = nn::dot_at(candidates[i], spread);
      for (std::size_t k = 0; k < j; ++k) rest -= factor[i * n + k] * factor[j * n + k];
      if (i == j && rest <= 1e-12 * variance) break;
      factor[i * n + j] = i == j ? std::sqrt(rest) : rest / factor[j * n + j];
      scores_[i] += factor[i * n + j] * draws_[j];
    }
  }
}

// A variance costs O(d^2). An action that would trail the leading mean's even with the prior's
// variance, which no posterior's exceeds, cannot win and keeps its mean.
void Explorer::add_deviations(const LastLayer& layer, std::span<const Row> candidates) {
  const bool pool = candidates.size() > 1;
  const auto deviations = [&](std::size_t action) {
    return rule_ == Rule::ucb ? amount_ : draws_[action];
  };
  const auto add = [&](std::size_t action) {
    scores_[action] += deviations(action) *
                       std::sqrt(layer.variance(pool ? 0 : action, candidates[pool ? action : 0]));
  };
  const auto leader = static_cast<std::size_t>(index_of_max(scores_));
  add(leader);
  for (std::size_t action = 0; action < scores_.size(); ++action) {
    if (action == leader) continue;
    const double most = layer.most_variance(pool ? 0 : action, candidates[pool ? action : 0]);
    if (scores_[action] + std::max(deviations(action), 0.0) * std::sqrt(most) >= scores_[leader])
      add(action);
  }
}

int Explorer::choose(const LastLayer& layer, std::span<const Row> candidates, std::size_t round) {
  const bool pool = candidates.size() > 1;
  scores_.resize(pool ? candidates.size() : layer.arms());
  if (rule_ == Rule::epsilon) {
    Rng rng = rng_.fork(round);
    if (rng.uniform() < amount_) return static_cast<int>(rng.below(scores_.size()));
  }
  if (rule_ == Rule::thompson) {
    draws_.resize(scores_.size());
    rng_.fork(round).fill_normal(draws_);
  }
  for (std::size_t action = 0; action < scores_.size(); ++action)
    scores_[action] = layer.mean(pool ? 0 : action, candidates[pool ? action : 0]);
  if (rule_ == Rule::ucb || (rule_ == Rule::thompson && !pool)) add_deviations(layer, candidates);
  if (!std::ranges::all_of(scores_, [](double score) { return std::isfinite(score); }))
    throw Diverged(fmt::format("a score is not finite in round {}", round + 1));
  if (rule_ == Rule::thompson && pool) add_joint_draw(layer, candidates);
  return index_of_max(scores_);
}

}  // namespace beliefbench::bandit
