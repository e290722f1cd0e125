// What the end-to-end tests cannot see from outside.
#include <cmath>

#include "cli/checkpoint.hpp"
#include "kernels/rng.hpp"
#include "report/analysis/statistics.hpp"
#include "report/render/escape.hpp"
#include "report/render/plots.hpp"
#include "support/catch.hpp"

namespace beliefbench::report {

TEST_CASE("margins follow the printed table of Student's t") {
  const auto [count, quantile] = GENERATE(table<std::size_t, double>(
      {{2, 12.706}, {3, 4.303}, {5, 2.776}, {6, 2.571}, {10, 2.262}, {31, 2.042}, {1001, 1.962}}));
  CHECK_THAT((Estimate{0, 1, count}.margin()), WithinAbs(quantile, 0.001));
  CHECK_FALSE(Estimate{5, 0, 1}.excludes_zero());
}

TEST_CASE("95% intervals miss the true mean one time in twenty") {
  std::vector<float> draws(GENERATE(3, 10, 24));
  Rng rng(1);
  constexpr int trials = 4000;
  double plain = 0;
  double trimmed = 0;
  for (int trial = 0; trial < trials; ++trial) {
    rng.fill_normal(draws);
    const std::vector<double> values(draws.begin(), draws.end());
    plain += estimate(values).excludes_zero() ? 1 : 0;
    trimmed += trimmed_estimate(values).excludes_zero() ? 1 : 0;
  }
  CHECK_THAT(plain / trials, WithinAbs(0.05, 0.012));
  CHECK_THAT(trimmed / trials, WithinAbs(0.05, 0.015));
}

TEST_CASE("ties share their ranks") {
  CHECK(ranks(std::vector<double>{0.3, 0.1, 0.3, INFINITY}) == std::vector{2.5, 1.0, 2.5, 4.0});
}

TEST_CASE("windows recover the regret on each side of a shift") {
  Run run;
  run.shifts = {4150};
  run.outcome.metrics["regret"] = 0;
  for (int point = 1; point <= 200; ++point) {
    const double round = 50 * point;
    run.outcome.curve["round"].push_back(round);
    run.outcome.curve["regret"].push_back((0.1 * round + 0.4 * std::max(0.0, round - 4150)) /
                                          round);
  }
  Report report;
  report.datasets.emplace_back().name = "steps";
  report.results.push_back({"steps", "method", {}, {run}});
  const std::vector<Point> points = window_panels(report).at(0).traces.at(0).points;
  CHECK(points.size() >= 39);
  for (const Point& point : points)
    CHECK_THAT(point.y, WithinAbs(point.x < 4150 ? 0.1 : 0.5, 1e-9));
}

TEST_CASE("columns are counted, not bytes, and control characters are shown") {
  CHECK(display_width("1 ± 2") == 5);
  CHECK(display_width("数据") == 4);
  CHECK(escape_terminal("a\x1b[2J\n") == "a\\x1b[2J\\x0a");
}

TEST_CASE("a checkpoint of version 1 is read") {
  const cli::Checkpoint checkpoint(BELIEFBENCH_FIXTURES "/checkpoint-1");
  const Run run = checkpoint.load_run("a made-up run").value();
  CHECK(run.seed == 7);
  CHECK(run.outcome.metrics.at("regret") == 0.25);
  CHECK(checkpoint.load_state("a made-up run") == "some\nstate\n");
  CHECK_FALSE(checkpoint.load_run("another run"));
}

}  // namespace beliefbench::report
