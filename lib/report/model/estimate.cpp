#include "report/model/estimate.hpp"

#include <cmath>
#include <numeric>

namespace beliefbench::report {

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

}  // namespace beliefbench::report
