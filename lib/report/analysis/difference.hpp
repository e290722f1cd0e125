// The paired difference between two results, with the noise of both seeds and rows.
#pragma once

#include <string_view>

#include "report/model/report.hpp"

namespace beliefbench::report {

struct Difference {
  double mean = 0;
  double standard_error = 0;
  double freedom = 0;        // Student's degrees of freedom. 0 where the noise is unknown.
  std::size_t seeds = 0;     // Those that both results finished.
  bool counts_rows = false;  // False if a run has no groups of rows: then only seeds count.

  [[nodiscard]] bool testable() const { return freedom > 0; }
  // Two-sided, and 1 unless testable.
  [[nodiscard]] double p_value() const;
  // Half the width of the interval that misses with probability `level`. Needs testable().
  [[nodiscard]] double margin(double level) const;
};

// The result's own mean, with the same two kinds of noise.
Difference difference_from_zero(const Result& result, std::string_view metric);

// `result` minus `reference`.
Difference paired_difference(const Result& result, const Result& reference,
                             std::string_view metric);

}  // namespace beliefbench::report
