#include "online/tuning.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "online/label_noise.hpp"

namespace beliefbench::online {
namespace {

constexpr std::array ladder{1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3,  0.01,  0.03,  0.1,
                            0.3,  1.0,  3.0,  10.0, 30.0, 100.0, 300.0, 1000.0};

// The Brier score: smoother than the error, and unlike the log loss it is bounded, so a few
// confident mistakes do not decide. NaN where the learner diverges.
double prefix_score(Learner& learner, const data::Examples& block, std::size_t rows, int classes,
                    LabelNoise noise) {
  const auto& inputs = std::get<data::FeatureRows>(block.inputs);
  learner.widen(inputs.features);
  std::vector<float> probabilities(static_cast<std::size_t>(classes));
  double score = 0;
  for (std::size_t i = 0; i < rows && std::isfinite(score); ++i) {
    const int label = noise.next(block.labels[i]);
    learner.predict(inputs.row(i), probabilities);
    probabilities[static_cast<std::size_t>(label)] -= 1;
    for (const double miss : probabilities) score += miss * miss;
    learner.learn(label);
  }
  return score;
}

}  // namespace

double tune(const Method& method, Options options, const data::Examples& first_block, int classes,
            std::uint64_t seed) {
  // The prefix is scored again in the run, so it is kept to a quarter of a short stream.
  const std::size_t rows = std::min(first_block.size(), data::prefix_rows) / 4;
  const auto* const centre =
      std::ranges::lower_bound(ladder.begin() + 3, ladder.end() - 4, method.tunable.centre);
  double best = *centre;
  double best_score = std::numeric_limits<double>::infinity();
  for (const int offset : {0, -1, 1, -2, 2, -3, 3}) {  // A tie goes to the nearest to the centre.
    const double value = centre[offset];
    options.values[method.tunable.option] = value;
    const auto learner = method.make(options, classes, Rng(seed).fork("tuning"));
    const double score =
        prefix_score(*learner, first_block, rows, classes, LabelNoise(options, classes, seed));
    if (score < best_score) {
      best_score = score;
      best = value;
    }
  }
  return best;
}

}  // namespace beliefbench::online
