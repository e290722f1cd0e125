#pragma once

#include <cstddef>
#include <span>
#include <vector>

namespace beliefbench::report {

struct Estimate {
  double mean = 0;
  double standard_error = 0;  // 0 for fewer than two values.
  std::size_t count = 0;

  // Half the width of Student's 95% interval. Infinite for fewer than two values.
  [[nodiscard]] double margin() const;
  [[nodiscard]] bool excludes_zero() const;
};

Estimate estimate(std::span<const double> values);
// Of the middle 60% of the values, with the standard error of Tukey and McLaughlin (1963): a few
// wild values move neither. `count` is how many were kept.
Estimate trimmed_estimate(std::vector<double> values);
double median(std::vector<double> values);
// From 1 for the smallest value. Equal values share the mean of their places.
std::vector<double> ranks(std::span<const double> values);

}  // namespace beliefbench::report
