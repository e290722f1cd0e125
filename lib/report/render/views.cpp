#include "report/render/views.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <map>

#include "core/text.hpp"
#include "report/analysis/contest.hpp"
#include "report/model/metrics.hpp"
#include "report/render/cells.hpp"

namespace beliefbench::report {
namespace {

using Names = std::vector<std::string>;

Names shown_metrics(const std::vector<Contest>& all, const ViewOptions& options) {
  if (!options.metrics.empty()) return options.metrics;
  std::vector<const Result*> results;
  for (const Contest& contest : all) {
    for (const Entrant& entrant : contest.entrants) results.push_back(entrant.result);
  }
  return main_metrics(results);
}

std::string contest_heading(const Contest& contest) {
  std::size_t rounds = 0;
  std::size_t fewest = std::numeric_limits<std::size_t>::max();
  std::size_t most = 0;
  for (const Result* result : contest.results()) {
    fewest = std::min(fewest, result->runs.size());
    most = std::max(most, result->runs.size());
    for (const Run& run : result->runs) {
      // Without a curve it played no rounds: batch-train counts its rows there.
      if (!run.outcome.curve.empty()) rounds = std::max(rounds, run.outcome.rounds);
    }
  }
  return fmt::format("{}: {}{}{}", contest.title, rounds > 0 ? counted(rounds, "round") + ", " : "",
                     fewest < most ? fmt::format("{} to ", fewest) : "", counted(most, "seed"));
}

std::string verdict(const Contest& contest, const Entrant& leader, const std::string& metric) {
  std::string name = metric;
  std::ranges::replace(name, '_', ' ');
  if (leader.result->runs.size() < 2) return "One seed cannot tell a lead from noise.";
  Names level;
  for (const Entrant* entrant : contest.level_with_leader(metric)) level.push_back(entrant->label);
  if (level.empty()) return fmt::format("Best {}, beyond noise: {}.", name, leader.label);
  const std::string rivals = join(level, ", ");
  return fmt::format(
      "No clear winner in {}: {} is within noise of {}.", name, leader.label,
      rivals.size() > 50 && level.size() > 1 ? counted(level.size(), "other") : rivals);
}

std::optional<double> published_value(const Published& published, const Contest& contest,
                                      const std::string& method, const std::string& metric) {
  for (const PublishedResult& result : published.results) {
    if (result.dataset != contest.dataset || result.method != method) continue;
    const bool holds = std::ranges::all_of(result.options.values, [&](const auto& option) {
      return contest.conditions.has(option.first) &&
             option_text(contest.conditions.at(option.first)) == option_text(option.second);
    });
    if (holds && result.metrics.contains(metric)) return result.metrics.at(metric);
  }
  return std::nullopt;
}

// A row for each method that has a figure in one of the columns: (contest, metric) pairs.
void add_published_rows(Table& table, const Published& published,
                        const std::vector<std::pair<const Contest*, std::string>>& columns) {
  Names methods;
  for (const PublishedResult& result : published.results) add_once(methods, result.method);
  const std::size_t ours = table.rows.size();
  for (const std::string& method : methods) {
    std::vector<Cell> row = {{method + ", published"}};
    bool any = false;
    for (const auto& [contest, metric] : columns) {
      const auto value = published_value(published, *contest, method, metric);
      row.push_back({value ? fmt::format("{:g}", shown_value(metric, *value)) : "-"});
      any = any || value;
    }
    if (any) table.rows.push_back(std::move(row));
  }
  if (table.rows.size() > ours) table.notes.push_back("Published: " + published.citation);
}

Table summary_table(const Contest& contest, const ViewOptions& options) {
  const Names metrics = shown_metrics({contest}, options);
  const Entrant* reference =
      metrics.empty() ? nullptr : contest.reference(options.against, metrics.front());
  Table table{contest_heading(contest), {"method"}, {}, {}};
  std::vector<std::pair<const Contest*, std::string>> columns;
  for (const std::string& metric : metrics) columns.emplace_back(&contest, metric);
  if (columns.empty()) columns.emplace_back(&contest, "status");
  for (const auto& column : columns) table.header.push_back(metric_title(column.second));
  if (reference != nullptr) table.header.emplace_back("difference [95%]");
  table.header.emplace_back("examples/s");

  const std::string& first = columns.front().second;
  for (const Entrant& entrant : contest.entrants) {
    std::vector<Cell>& row = table.rows.emplace_back(1, Cell{entrant.label});
    for (const auto& column : columns)
      row.push_back(estimate_cell(contest, entrant, column.second));
    if (reference != nullptr) row.push_back(difference_cell(entrant, reference, first));
    row.push_back(speed_cell(*entrant.result));
  }
  if (const Entrant* leader = contest.leader(first)) {
    table.notes.push_back(verdict(contest, *leader, first));
  }
  add_published_rows(table, options.published, columns);
  return table;
}

Table rank_table(std::vector<Contest> all, const std::string& metric, const Published& published) {
  std::erase_if(all, [&](const Contest& contest) { return contest.leader(metric) == nullptr; });
  Table table{metric_title(metric), {"method"}, {}, {}};
  std::vector<std::pair<const Contest*, std::string>> columns;
  Names labels;
  for (const Contest& contest : all) {
    table.header.push_back(contest.title);
    columns.emplace_back(&contest, metric);
  }
  table.header.emplace_back("mean rank");
  for (const bool baselines : {false, true}) {
    for (const Contest& contest : all) {
      for (const auto& [label, result] : contest.entrants) {
        const bool lacks_it = result->complete() && metric_values(*result, metric).empty();
        if (result->is_baseline() == baselines && !lacks_it) add_once(labels, label);
      }
    }
  }
  const std::map<std::string, double> places = mean_ranks(all, metric);
  for (const std::string& label : labels) {
    std::vector<Cell>& row = table.rows.emplace_back(1, Cell{label});
    for (const Contest& contest : all) {
      const Entrant* entrant = contest.find(label);
      row.push_back(entrant == nullptr ? Cell{"-"} : estimate_cell(contest, *entrant, metric));
    }
    row.push_back({places.contains(label) ? fmt::format("{:.2f}", places.at(label)) : "-"});
  }
  add_published_rows(table, published, columns);
  return table;
}

}  // namespace

std::vector<Table> summary_tables(const Report& report, const ViewOptions& options) {
  std::vector<Table> tables;
  for (const Contest& contest : contests(report)) tables.push_back(summary_table(contest, options));
  return tables;
}

std::vector<Table> rank_tables(const Report& report, const ViewOptions& options) {
  const std::vector<Contest> all = contests(report);
  std::vector<Table> tables;
  for (const std::string& metric : shown_metrics(all, options)) {
    tables.push_back(rank_table(all, metric, options.published));
  }
  return tables;
}

std::vector<Table> paired_tables(const Report& report, const ViewOptions& options) {
  std::vector<Table> tables;
  for (const Contest& contest : contests(report)) {
    const Names metrics = shown_metrics({contest}, options);
    const Entrant* reference =
        metrics.empty() ? nullptr : contest.reference(options.against, metrics.front());
    if (reference == nullptr) continue;
    Table& table = tables.emplace_back();
    table.title = fmt::format("{}: paired difference from {} [95% interval]", contest.title,
                              reference->label);
    table.header = {"method"};
    for (const std::string& metric : metrics) table.header.push_back(metric_title(metric));
    for (const Entrant& entrant : contest.entrants) {
      if (&entrant == reference) continue;
      std::vector<Cell>& row = table.rows.emplace_back(1, Cell{entrant.label});
      for (const auto& metric : metrics) row.push_back(difference_cell(entrant, reference, metric));
    }
  }
  return tables;
}

std::vector<Table> data_tables(const Report& report, const ViewOptions& /*options*/) {
  constexpr std::size_t named_classes = 10;
  Table table{"Data sets", {"name", "classes", "rows", "features"}, {}, {}, 2};
  for (const Dataset& dataset : report.datasets) {
    Names classes;
    for (const auto& [name, rows] : dataset.classes) classes.push_back(name);
    const bool few = classes.size() <= named_classes;
    table.rows.push_back({{dataset.name},
                          {few ? join(classes, ", ") : count_text(classes.size())},
                          {count_text(dataset.rows)},
                          {count_text(dataset.features)}});
  }
  return {table};
}

std::vector<Table> overview_tables(const Report& report, const ViewOptions& options) {
  std::vector<Table> tables = summary_tables(report, options);
  if (tables.size() < 2) return tables;
  const std::vector<Contest> all = contests(report);
  const Names metrics = shown_metrics(all, options);
  if (!metrics.empty()) tables.push_back(rank_table(all, metrics.front(), options.published));
  return tables;
}

}  // namespace beliefbench::report
