#include "report/analysis/contest.hpp"

#include <algorithm>
#include <limits>
#include <tuple>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/model/metrics.hpp"

namespace beliefbench::report {
namespace {

// These options change the problem, not the method: nothing is ranked across their values.
bool is_condition(std::string_view option) { return option == "task" || option == "label-noise"; }

Options conditions_of(const Result& result, std::string_view swept) {
  Options conditions = result.options;
  std::erase_if(conditions.values, [&](const auto& option) {
    return !is_condition(option.first) || option.first == swept;
  });
  return conditions;
}

// By method. An option that differs only between data sets or conditions is not shown, so that a
// method has one label across a table.
std::map<std::string, std::vector<std::string>> telling_options(const Report& report,
                                                                std::string_view swept) {
  using Key = std::tuple<std::string, std::string, decltype(Options::values)>;
  std::map<Key, std::vector<const Options*>> namesakes;
  for (const Result& result : report.results) {
    namesakes[{result.method, result.dataset, conditions_of(result, swept).values}].push_back(
        &result.options);
  }
  std::map<std::string, std::vector<std::string>> telling;
  for (const auto& [key, options] : namesakes) {
    std::vector<std::string>& names = telling[std::get<0>(key)];
    for (const std::string& name : varying_options(options)) {
      if (name != swept) add_once(names, name);
    }
  }
  return telling;
}

std::vector<Contest> empty_contests(const Report& report, const std::string& dataset,
                                    std::string_view swept) {
  std::vector<Contest> found;
  for (const Result& result : report.results) {
    if (result.dataset != dataset) continue;
    const Options conditions = conditions_of(result, swept);
    const bool known = std::ranges::find(found, conditions, &Contest::conditions) != found.end();
    if (!known) found.push_back({dataset, dataset, conditions, {}});
  }
  // A method without such options, as batch-train, takes part in each contest of its data set.
  if (found.size() > 1) {
    std::erase_if(found, [](const Contest& contest) { return contest.conditions.values.empty(); });
  }
  std::vector<const Options*> all;
  all.reserve(found.size());
  for (const Contest& contest : found) all.push_back(&contest.conditions);
  const std::vector<std::string> shown = varying_options(all);
  for (Contest& contest : found) contest.title = with_options(dataset, contest.conditions, shown);
  return found;
}

}  // namespace

std::vector<const Result*> Contest::results() const {
  std::vector<const Result*> all;
  all.reserve(entrants.size());
  for (const Entrant& entrant : entrants) all.push_back(entrant.result);
  return all;
}

const Entrant* Contest::find(std::string_view label) const {
  const auto found = std::ranges::find(entrants, label, &Entrant::label);
  return found == entrants.end() ? nullptr : &*found;
}

const Entrant* Contest::leader(std::string_view metric) const {
  const Entrant* best = nullptr;
  double lowest = 0;
  for (const Entrant& entrant : entrants) {
    const Estimate found = estimate(metric_values(*entrant.result, metric));
    if (found.count == 0 || !entrant.result->complete() || entrant.result->is_baseline()) continue;
    const double loss = as_loss(metric, found.mean);
    if (best != nullptr && loss >= lowest) continue;
    best = &entrant;
    lowest = loss;
  }
  return best;
}

const Entrant* Contest::reference(const std::string& against, std::string_view metric) const {
  if (against.empty()) return leader(metric);
  if (const Entrant* found = find(against)) return found;
  std::vector<std::string> labels;
  for (const Entrant& entrant : entrants) add_once(labels, entrant.label);
  refuse("--against: {} has no result '{}'; {}", title, against, suggest(against, labels));
}

std::vector<const Entrant*> Contest::level_with_leader(std::string_view metric) const {
  const Entrant* best = leader(metric);
  std::vector<const Entrant*> level;
  for (const Entrant& entrant : entrants) {
    if (best == nullptr || &entrant == best || !entrant.result->complete()) continue;
    if (metric_values(*entrant.result, metric).empty()) continue;
    const Estimate gap = paired_difference(*entrant.result, *best->result, metric);
    const bool behind = gap.excludes_zero() && as_loss(metric, gap.mean) > 0;
    if (!behind) level.push_back(&entrant);
  }
  return level;
}

std::vector<Contest> contests(const Report& report, std::string_view swept) {
  const auto telling = telling_options(report, swept);
  std::vector<Contest> all;
  for (const Dataset& dataset : report.datasets) {
    for (Contest& contest : empty_contests(report, dataset.name, swept)) {
      for (const Result& result : report.results) {
        if (result.dataset != dataset.name || result.runs.empty()) continue;
        const Options conditions = conditions_of(result, swept);
        if (!conditions.values.empty() && conditions != contest.conditions) continue;
        contest.entrants.push_back(
            {with_options(result.method, result.options, telling.at(result.method)), &result});
      }
      std::ranges::stable_partition(contest.entrants,
                                    [](const Entrant& one) { return !one.result->is_baseline(); });
      if (!contest.entrants.empty()) all.push_back(std::move(contest));
    }
  }
  return all;
}

std::map<std::string, double> mean_ranks(const std::vector<Contest>& all, std::string_view metric) {
  std::map<std::string, std::vector<double>> places;
  std::size_t held = 0;
  for (const Contest& contest : all) {
    if (contest.leader(metric) == nullptr) continue;
    ++held;
    std::vector<std::string> labels;
    std::vector<double> losses;
    for (const auto& [label, result] : contest.entrants) {
      const Estimate found = estimate(metric_values(*result, metric));
      if (result->is_baseline() || (result->complete() && found.count == 0)) continue;
      labels.push_back(label);
      losses.push_back(result->complete() ? as_loss(metric, found.mean)
                                          : std::numeric_limits<double>::infinity());
    }
    for (std::size_t i = 0; const double place : ranks(losses))
      places[labels[i++]].push_back(place);
  }
  std::map<std::string, double> means;
  for (const auto& [label, own] : places) {
    if (own.size() == held) means[label] = estimate(own).mean;
  }
  return means;
}

}  // namespace beliefbench::report
