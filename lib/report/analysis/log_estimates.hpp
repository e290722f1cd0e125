// When a log holds too little to tell policies apart, whatever the intervals say. An interval rests
// on the rounds that happened to be logged, and cannot see the rare large weights that were not.
#pragma once

#include <optional>
#include <string>

#include "report/analysis/comparison.hpp"

namespace beliefbench::report {

// Whether the metric is an off-policy estimate.
bool is_log_estimate(std::string_view metric);
// Half the width of such an estimate's 95% interval. Empty for any other metric, or where the
// rounds do not show its noise.
std::optional<double> log_margin(const Result& result, std::string_view metric);

// Why the log cannot tell whether `leader` is the best. Empty if it may, or if this is no log.
std::string log_doubt(const Comparison& comparison, const Entry& leader, std::string_view metric);

}  // namespace beliefbench::report
