// What a metric's name implies, and its values in a result.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "report/analysis/statistics.hpp"
#include "report/model/report.hpp"

namespace beliefbench::report {

// Derived from a run's timing: the CPU time of a round. Every function here accepts it.
inline constexpr std::string_view time_metric = "ns_per_example";

bool higher_is_better(std::string_view metric);
// The value, negated where higher is better.
double as_loss(std::string_view metric, double value);
// Whether it is a fraction that people read in percent.
bool shown_in_percent(std::string_view metric);
// "test error %"
std::string metric_title(std::string_view metric);
// In the unit of metric_title().
double shown_value(std::string_view metric, double value);

// Those of the finished runs, sorted.
std::vector<std::string> metric_names(const std::vector<const Result*>& results);
// The few that a table shows unless asked for others, the most telling first.
std::vector<std::string> main_metrics(const std::vector<const Result*>& results);

// Empty unless the run finished and has the metric.
std::optional<double> metric_value(const Run& run, std::string_view metric);
std::vector<double> metric_values(const Result& result, std::string_view metric);
// Of `result` minus `reference`, over the seeds that both finished.
Estimate paired_difference(const Result& result, const Result& reference, std::string_view metric);

}  // namespace beliefbench::report
