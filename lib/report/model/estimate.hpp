#pragma once

#include <cstddef>
#include <span>

namespace beliefbench::report {

// The mean of some values, with its standard error.
struct Estimate {
  double mean = 0;
  double standard_error = 0;  // 0 for fewer than two values.
  std::size_t count = 0;
};

Estimate estimate(std::span<const double> values);

}  // namespace beliefbench::report
