#include "report/analysis/figures.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "report/analysis/contest.hpp"
#include "report/model/json.hpp"
#include "report/model/metrics.hpp"
#include "report/model/storage.hpp"

namespace beliefbench::report {
namespace {

Subject& subject_like(std::vector<Subject>& subjects, const Subject& key) {
  const auto found = std::ranges::find_if(subjects, [&](const Subject& one) {
    return one.tool == key.tool && one.dataset == key.dataset && one.method == key.method &&
           one.options == key.options;
  });
  if (found == subjects.end()) return subjects.emplace_back(key);
  if (found->time_unit != key.time_unit) refuse("{} is timed in two units", key.name);
  if (found->machine != key.machine) found->machine.clear();
  return *found;
}

void add_runs(Subject& subject, const Result& result) {
  // The means of a shard, or of a second file, are not those of all the subject's seeds.
  subject.stated_means =
      subject.seeds.empty() ? result.stated_means : std::map<std::string, double>{};
  for (const Run& run : result.runs) {
    subject.seeds.insert(run.seed);
    if (run.status != Status::ok) {
      subject.failure = fmt::format("seed {} {}: {}", run.seed, status_name(run.status), run.error);
      continue;
    }
    for (const auto& [metric, value] : run.outcome.metrics) {
      // Repetitions give the same value. Should they not, the worst one counts.
      double& kept = subject.quality[metric].emplace(run.seed, value).first->second;
      if (as_loss(metric, value) > as_loss(metric, kept)) kept = value;
    }
    if (result.is_baseline()) continue;
    const std::optional<double> per_example = metric_value(run, time_metric);
    subject.times[run.seed].push_back(per_example.value_or(1e9 * run.timing.cpu_seconds));
    subject.run_seconds = std::min(subject.run_seconds, run.timing.cpu_seconds);
  }
}

void add_report(Figures& figures, const Report& report, std::string_view source) {
  for (const Dataset& dataset : report.datasets) {
    const auto known =
        figures.datasets.emplace(std::pair(report.tool, dataset.name), dataset).first;
    if (!known->second.same_streams(dataset)) {
      refuse("{}: its {} is not that of the reports beside it", source, dataset.name);
    }
  }
  const Environment& environment = report.environment;
  std::set<const Result*> added;
  for (const Contest& contest : contests(report)) {
    for (const auto& [label, result] : contest.entrants) {
      if (!added.insert(result).second) continue;
      Subject key;
      key.tool = report.tool;
      key.dataset = result->dataset;
      key.method = result->method;
      key.name = fmt::format("{} / {} / {}", report.tool, contest.title, label);
      key.options = result->options;
      key.time_unit = "ns";
      if (!environment.cpu.empty()) {
        key.machine = fmt::format("{}, threads: {}", environment.cpu, environment.threads);
      }
      add_runs(subject_like(figures.subjects, key), *result);
    }
  }
}

// Google Benchmark does not name the processor, and its clock rate changes from run to run. The
// host and its caches have to do, unless the context has a "cpu" of the user's.
std::string benchmark_machine(const Json& context) {
  std::string machine = fmt::format("{}, {} cores", context.value("host_name", "a host"),
                                    context.value("num_cpus", 0));
  for (const Json& cache : context.value("caches", Json::array())) {
    machine += fmt::format(", L{} {} KiB", cache.value("level", 0), cache.value("size", 0L) / 1024);
  }
  return context.value("cpu", machine);
}

void add_benchmarks(Figures& figures, const Json& json) {
  std::set<std::string> repeated;
  for (const Json& entry : array_at(json, "benchmarks")) {
    Subject key;
    key.tool = benchmark_tool;
    key.name = key.method = entry.value("run_name", entry.at("name").get<std::string>());
    if (entry.value("skipped", false)) continue;
    if (entry.value("run_type", "") != "aggregate") {
      repeated.insert(key.name);
    } else if (entry.value("aggregate_name", "") != "median" || repeated.contains(key.name)) {
      continue;  // The median stands in only for repetitions that were left out.
    }
    key.time_unit = entry.value("time_unit", "ns");
    key.machine = benchmark_machine(json.value("context", Json::object()));
    Subject& subject = subject_like(figures.subjects, key);
    if (entry.value("error_occurred", false)) {
      subject.failure = "failed: " + entry.value("error_message", "");
    } else {
      const bool by_clock = key.name.find("/real_time") != std::string::npos ||
                            key.name.find("/manual_time") != std::string::npos;
      subject.times[0].push_back(entry.at(by_clock ? "real_time" : "cpu_time").get<double>());
    }
  }
}

}  // namespace

void Figures::add(std::string_view text, std::string_view source) {
  bool ours = false;
  read_json(text, source, "a report", [&](const Json& json) {
    ours = !json.contains("benchmarks");
    if (!ours) add_benchmarks(*this, json);
  });
  if (ours) add_report(*this, parse_report(text, source), source);
}

}  // namespace beliefbench::report
