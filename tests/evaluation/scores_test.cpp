#include <numeric>

#include "evaluation/scoring.hpp"
#include "evaluation/test_scores.hpp"
#include "support/numbers.hpp"

namespace beliefbench::evaluation {
using namespace testing;
namespace {

// Few distinct scores, so that many are tied.
std::vector<Prediction> predictions(std::size_t count, Rng rng) {
  std::vector<Prediction> rows(count);
  for (Prediction& row : rows) {
    row.label = rng.uniform() < 0.3 ? 1 : 0;
    row.positive =
        static_cast<float>(rng.below(14) + 6 * static_cast<std::uint64_t>(row.label)) / 20;
    row.answer = row.positive > 0.5F ? 1 : 0;
    row.confidence = std::max(row.positive, 1 - row.positive);
  }
  return rows;
}

}  // namespace

TEST_CASE("error, log loss and calibration have their closed forms") {
  Scorer scorer(false);
  std::vector<Prediction> rows;
  for (std::uint32_t i = 0; i < 4000; ++i) {
    const int label = i % 4 == 0 ? 0 : 1;
    rows.push_back({label, scorer.add(Floats{0.1F, 0.9F}, label, i), 0.9F, 0.9F});
  }
  CHECK(scorer.error() == 0.25);
  CHECK_THAT(scorer.log_loss(), WithinRel(-0.25 * std::log(0.1) - 0.75 * std::log(0.9), 1e-6));
  Series bins;
  CHECK_THAT(calibration_error(rows, bins).value, WithinAbs(0.15, 1e-6));

  // The labels have a period of 4, which no group may follow.
  RunResult result;
  scorer.write("test", "", result);
  const RowGroups& groups = result.groups.at("test_error");
  REQUIRE(groups.sums.size() == 32);
  for (std::size_t g = 0; g < 32; ++g)
    CHECK_THAT(groups.sums[g] / groups.counts[g], WithinAbs(0.25, 0.05));
  const std::vector<double>& losses = result.groups.at("test_log_loss").sums;
  CHECK_THAT(std::reduce(losses.begin(), losses.end()) / 4000, WithinRel(scorer.log_loss(), 1e-9));
}

TEST_CASE("the groups of an ordered stream are consecutive blocks") {
  GroupedSum sum(true);
  for (std::uint32_t i = 0; i < 1000; ++i) sum.add(0, i);
  const RowGroups groups = sum.groups();
  REQUIRE(groups.sums.size() == 32);
  for (std::size_t g = 0; g < 31; ++g)
    CHECK(groups.sums[g] / 32 == 32 * static_cast<double>(g) + 15.5);
  CHECK(groups.counts.back() == 8);
}

// The values are those of scikit-learn's roc_auc_score, average_precision_score,
// balanced_accuracy_score and f1_score(average="macro").
TEST_CASE("ranking and class metrics agree with scikit-learn") {
  const std::vector<int> labels{0, 0, 1, 1, 0, 1, 0, 0, 0, 1, 0};
  const std::vector<float> scores{0.1F, 0.4F, 0.4F, 0.8F, 0.8F, 0.9F, 0.2F, 0.6F, 0.1F, 0.3F, 0};
  std::vector<Prediction> rows;
  for (std::size_t i = 0; i < labels.size(); ++i)
    rows.push_back({labels[i], scores[i] > 0.5F ? 1 : 0, 0, scores[i]});
  CHECK_THAT(area_under_roc(rows, Ranking(rows)).value, WithinAbs(0.7857142857, 1e-9));
  CHECK_THAT(average_precision(rows, Ranking(rows)).value, WithinAbs(0.6845238095, 1e-9));

  // Class 3 is only predicted, and class 4 is neither predicted nor present.
  const std::vector<Prediction> many{{0, 0}, {0, 1}, {0, 0}, {1, 1},
                                     {1, 3}, {2, 2}, {2, 0}, {2, 0}};
  CHECK_THAT(balanced_accuracy(many, 5).value, WithinAbs(0.5, 1e-9));
  CHECK_THAT(macro_f1(many, 5).value, WithinAbs(0.3928571429, 1e-9));
}

TEST_CASE("a row's influence is what a second copy of it would change") {
  using Metric = std::function<Statistic(Predictions)>;
  const std::vector<Metric> metrics{
      [](Predictions rows) { return area_under_roc(rows, Ranking(rows)); },
      [](Predictions rows) { return average_precision(rows, Ranking(rows)); },
      [](Predictions rows) { return balanced_accuracy(rows, 2); },
      [](Predictions rows) { return macro_f1(rows, 2); },
      [](Predictions rows) {
        Series bins;
        return calibration_error(rows, bins);
      }};
  const std::vector<Prediction> rows = predictions(4000, Rng(1));
  for (const Metric& metric : metrics) {
    const Statistic whole = metric(rows);
    for (std::size_t i = 0; i < 20; ++i) {
      std::vector<Prediction> more = rows;
      more.push_back(rows[i]);
      CHECK_THAT(metric(more).value - whole.value,
                 WithinAbs(whole.influence[i], 0.02 * std::abs(whole.influence[i]) + 1e-8));
    }
  }
}

}  // namespace beliefbench::evaluation
