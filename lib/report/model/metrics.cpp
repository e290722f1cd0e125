#include "report/model/metrics.hpp"

#include <algorithm>
#include <set>

namespace beliefbench::report {
namespace {

bool mentions(std::string_view metric, std::string_view word) {
  return metric.find(word) != std::string_view::npos;
}

}  // namespace

bool higher_is_better(std::string_view metric) { return mentions(metric, "accuracy"); }

double as_loss(std::string_view metric, double value) {
  return higher_is_better(metric) ? -value : value;
}

bool shown_in_percent(std::string_view metric) {
  return mentions(metric, "error") || mentions(metric, "accuracy") || metric == "regret_vs_uniform";
}

std::string metric_title(std::string_view metric) {
  std::string title(metric);
  std::ranges::replace(title, '_', ' ');
  return shown_in_percent(metric) ? title + " %" : title;
}

double shown_value(std::string_view metric, double value) {
  return shown_in_percent(metric) ? 100 * value : value;
}

std::vector<std::string> metric_names(const std::vector<const Result*>& results) {
  std::set<std::string> names;
  for (const Result* result : results) {
    for (const Run& run : result->runs) {
      if (run.status != Status::ok) continue;
      for (const auto& [name, value] : run.outcome.metrics) names.insert(name);
    }
  }
  return {names.begin(), names.end()};
}

std::vector<std::string> main_metrics(const std::vector<const Result*>& results) {
  const std::vector<std::string> all = metric_names(results);
  std::vector<std::string> main;
  for (const char* name : {"online_error", "regret"}) {
    if (std::ranges::binary_search(all, name)) main.emplace_back(name);
  }
  for (const char* prefix : {"test_error", "test_accuracy"}) {
    for (const std::string& name : all) {
      if (name.starts_with(prefix) && !mentions(name, "_averaged")) main.push_back(name);
    }
  }
  // Not for each of several test sets, which would make the table too wide.
  if (std::ranges::binary_search(all, "test_log_loss")) main.emplace_back("test_log_loss");
  return main.empty() ? all : main;
}

std::optional<double> metric_value(const Run& run, std::string_view metric) {
  if (run.status != Status::ok) return std::nullopt;
  if (metric == time_metric) {
    if (run.outcome.rounds == 0) return std::nullopt;
    return 1e9 * run.timing.cpu_seconds / static_cast<double>(run.outcome.rounds);
  }
  const auto found = run.outcome.metrics.find(std::string(metric));
  if (found == run.outcome.metrics.end()) return std::nullopt;
  return found->second;
}

std::vector<double> metric_values(const Result& result, std::string_view metric) {
  std::vector<double> values;
  for (const Run& run : result.runs) {
    if (const auto value = metric_value(run, metric)) values.push_back(*value);
  }
  return values;
}

Estimate paired_difference(const Result& result, const Result& reference, std::string_view metric) {
  std::vector<double> differences;
  for (const Run& run : result.runs) {
    const Run* twin = reference.run(run.seed);
    if (twin == nullptr) continue;
    const auto ours = metric_value(run, metric);
    const auto theirs = metric_value(*twin, metric);
    if (ours && theirs) differences.push_back(*ours - *theirs);
  }
  return estimate(differences);
}

}  // namespace beliefbench::report
