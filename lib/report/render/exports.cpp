#include "report/render/exports.hpp"

#include <fmt/format.h>

#include "core/text.hpp"
#include "report/analysis/contest.hpp"
#include "report/model/json.hpp"
#include "report/model/metrics.hpp"
#include "report/render/cells.hpp"
#include "report/render/escape.hpp"

namespace beliefbench::report {
namespace {

std::vector<std::string> exported_metrics(const Contest& contest, const ViewOptions& options) {
  if (!options.metrics.empty()) return options.metrics;
  std::vector<std::string> metrics = metric_names(contest.results());
  metrics.emplace_back(time_metric);
  return metrics;
}

std::string csv_options(const Options& options) {
  std::vector<std::string> parts;
  for (const auto& [name, value] : options.values) parts.push_back(name + '=' + option_text(value));
  return escape_csv(join(parts, " "));
}

// The fields against, difference, low and high.
std::string csv_difference(const Entrant& entrant, const Entrant* reference,
                           const std::string& metric) {
  if (reference == nullptr || reference == &entrant) return ",,,";
  const Estimate gap = paired_difference(*entrant.result, *reference->result, metric);
  if (gap.count == 0 || !entrant.result->complete() || !reference->result->complete()) return ",,,";
  const std::string known = fmt::format("{},{},", escape_csv(reference->label), gap.mean);
  if (gap.count == 1) return known + ',';
  return known + fmt::format("{},{}", gap.mean - gap.margin(), gap.mean + gap.margin());
}

}  // namespace

std::string csv_text(const Report& report, const ViewOptions& options) {
  std::string text =
      "dataset,method,options,metric,seeds,unfinished,mean,stderr,mean_rank,against,difference,"
      "low,high\n";
  const std::vector<Contest> all = contests(report);
  std::map<std::string, std::map<std::string, double>> places;
  for (const Contest& contest : all) {
    for (const std::string& metric : exported_metrics(contest, options)) {
      if (!places.contains(metric)) places[metric] = mean_ranks(all, metric);
      const Entrant* reference = contest.reference(options.against, metric);
      for (const Entrant& entrant : contest.entrants) {
        const Result& result = *entrant.result;
        const Estimate found = estimate(metric_values(result, metric));
        if (found.count == 0 && result.complete()) continue;
        const auto rank = places[metric].find(entrant.label);
        text += fmt::format(
            "{},{},{},{},{},{},{},{},{}\n", escape_csv(contest.title), escape_csv(entrant.label),
            csv_options(result.options), escape_csv(metric), result.runs.size(),
            result.runs.size() - result.count(Status::ok),
            result.complete() ? fmt::format("{},{}", found.mean, found.standard_error) : ",",
            rank == places[metric].end() ? "" : fmt::to_string(rank->second),
            csv_difference(entrant, reference, metric));
      }
    }
  }
  return text;
}

std::string github_benchmark_text(const Report& report, const ViewOptions& options) {
  Json entries = Json::array();
  for (const Contest& contest : contests(report)) {
    for (const auto& [label, result] : contest.entrants) {
      if (!result->complete() || result->is_baseline()) continue;
      for (const std::string& metric : exported_metrics(contest, options)) {
        const Estimate found = estimate(metric_values(*result, metric));
        if (found.count == 0) continue;
        const bool flipped = higher_is_better(metric);
        const char* unit = shown_in_percent(metric) ? "fraction" : "loss";
        entries.push_back({{"name", fmt::format("{} / {} / {} / {}{}", report.tool, contest.title,
                                                label, flipped ? "1 - " : "", metric)},
                           {"unit", metric == time_metric ? "ns/example" : unit},
                           {"value", flipped ? 1 - found.mean : found.mean},
                           {"range", fmt::format("± {:.3g}", found.standard_error)},
                           {"extra", counted(found.count, "seed")}});
      }
    }
  }
  return json_text(entries);
}

}  // namespace beliefbench::report
