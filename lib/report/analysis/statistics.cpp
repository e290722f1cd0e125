#include "report/analysis/statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numeric>

namespace beliefbench::report {
namespace {

// The 97.5% quantile of Student's t. From 5 degrees of freedom on, four terms of its expansion
// around the normal quantile (Abramowitz and Stegun, 26.7.5) are within 0.001.
double student_quantile(std::size_t freedom) {
  constexpr std::array first = {12.706205, 4.302653, 3.182446, 2.776445};
  if (freedom <= first.size()) return first.at(freedom - 1);
  const double x = 1 / static_cast<double>(freedom);
  return 1.959964 + x * (2.372271 + x * (2.822499 + x * (2.555850 + x * 1.589534)));
}

}  // namespace

double Estimate::margin() const {
  if (count < 2) return std::numeric_limits<double>::infinity();
  return student_quantile(count - 1) * standard_error;
}

bool Estimate::excludes_zero() const { return std::abs(mean) > margin(); }

Estimate estimate(std::span<const double> values) {
  if (values.empty()) return {};
  const auto count = static_cast<double>(values.size());
  const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
  double squares = 0;
  for (const double value : values) squares += (value - mean) * (value - mean);
  return {.mean = mean,
          .standard_error = values.size() < 2 ? 0 : std::sqrt(squares / (count - 1) / count),
          .count = values.size()};
}

Estimate trimmed_estimate(std::vector<double> values) {
  const std::size_t cut = values.size() / 5;
  if (cut == 0) return estimate(values);
  std::ranges::sort(values);
  const std::span<const double> kept = std::span(values).subspan(cut, values.size() - 2 * cut);
  Estimate trimmed = estimate(kept);
  std::fill_n(values.begin(), cut, kept.front());
  std::fill_n(values.rbegin(), cut, kept.back());
  const auto pairs = [](std::size_t n) { return static_cast<double>(n * (n - 1)); };
  trimmed.standard_error =
      estimate(values).standard_error * std::sqrt(pairs(values.size()) / pairs(kept.size()));
  return trimmed;
}

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values.at(values.size() / 2) + values.at((values.size() - 1) / 2)) / 2;
}

std::vector<double> ranks(std::span<const double> values) {
  std::vector<double> places;
  for (const double value : values) {
    const auto below = std::ranges::count_if(values, [&](double other) { return other < value; });
    const auto equal = std::ranges::count(values, value);
    places.push_back(static_cast<double>(below) + static_cast<double>(equal + 1) / 2);
  }
  return places;
}

}  // namespace beliefbench::report
