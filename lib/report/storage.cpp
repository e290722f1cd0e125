#include "report/storage.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "core/error.hpp"
#include "report/json.hpp"
#include "report/metrics.hpp"

namespace beliefbench::report {
namespace {

constexpr int report_schema = 1;

// Curves and times need no more than six digits, and whole numbers no point.
Json short_number(double value) {
  if (value == std::trunc(value) && std::abs(value) < 1e15) return static_cast<std::int64_t>(value);
  const std::string text = fmt::format("{:.6g}", value);
  std::from_chars(text.data(), text.data() + text.size(), value);
  if (value == std::trunc(value) && std::abs(value) < 1e15) return static_cast<std::int64_t>(value);
  return value;
}

Json series_json(const Series& series) {
  Json object = Json::object();
  for (const auto& [name, values] : series) {
    Json& array = object[name] = Json::array();
    for (const double value : values) array.push_back(short_number(value));
  }
  return object;
}

Series json_series(const Json& run, const char* key) {
  if (!run.contains(key)) return {};
  auto series = object_at(run, key).get<Series>();
  for (const auto& [name, values] : series) {
    if (values.size() != series.begin()->second.size()) {
      refuse("the series of a {} differ in length", key);
    }
  }
  return series;
}

Json run_json(const Run& run) {
  const RunResult& outcome = run.outcome;
  Json json = {{"seed", run.seed}, {"status", status_name(run.status)}};
  if (run.status != Status::ok) json["error"] = run.error;
  json["rounds"] = outcome.rounds;
  if (!run.shifts.empty()) json["shifts"] = run.shifts;
  if (!outcome.chosen.values.empty()) json["chosen"] = options_json(outcome.chosen);
  json["metrics"] = outcome.metrics;
  json["curve"] = series_json(outcome.curve);
  if (!outcome.calibration.empty()) json["calibration"] = series_json(outcome.calibration);
  json["timing"] = {{"cpu_seconds", short_number(run.timing.cpu_seconds)},
                    {"wall_seconds", short_number(run.timing.wall_seconds)}};
  return json;
}

Status json_status(const std::string& name) {
  for (const Status status : {Status::ok, Status::diverged, Status::failed}) {
    if (name == status_name(status)) return status;
  }
  refuse("unknown status '{}'", name);
}

Run json_run(const Json& json) {
  Run run;
  run.seed = whole_number(json.at("seed"));
  run.status = json_status(json.at("status").get<std::string>());
  run.error = json.value("error", "");
  run.outcome.rounds = whole_number(json.at("rounds"));
  run.shifts = json.value("shifts", run.shifts);
  if (json.contains("chosen")) run.outcome.chosen = json_options(object_at(json, "chosen"));
  object_at(json, "metrics").get_to(run.outcome.metrics);
  run.outcome.curve = json_series(json, "curve");
  run.outcome.calibration = json_series(json, "calibration");
  json.at("timing").at("cpu_seconds").get_to(run.timing.cpu_seconds);
  json.at("timing").at("wall_seconds").get_to(run.timing.wall_seconds);
  return run;
}

Json result_json(const Result& result) {
  Json metrics = Json::object();
  for (const std::string& name : metric_names({&result})) {
    const Estimate found = estimate(metric_values(result, name));
    metrics[name] = {{"mean", found.mean}, {"stderr", found.standard_error}};
  }
  Json runs = Json::array();
  for (const Run& run : result.runs) runs.push_back(run_json(run));
  return {{"dataset", result.dataset},
          {"method", result.method},
          {"options", options_json(result.options)},
          {"metrics", std::move(metrics)},
          {"runs", std::move(runs)}};
}

Result json_result(const Json& json) {
  Result result;
  json.at("dataset").get_to(result.dataset);
  json.at("method").get_to(result.method);
  result.options = json_options(object_at(json, "options"));
  for (const Json& run : array_at(json, "runs")) result.runs.push_back(json_run(run));
  for (const auto& item : object_at(json, "metrics").items()) {
    item.value().at("mean").get_to(result.stated_means[item.key()]);
  }
  return result;
}

Json dataset_json(const Dataset& dataset) {
  Json classes = Json::object();
  for (const auto& [name, rows] : dataset.classes) classes[name] = rows;
  return {{"name", dataset.name},
          {"rows", dataset.rows},
          {"features", dataset.features},
          {"classes", std::move(classes)},
          {"sha256", dataset.sha256},
          {"notes", dataset.notes},
          {"stream", options_json(dataset.stream)}};
}

Dataset json_dataset(const Json& json) {
  Dataset dataset;
  json.at("name").get_to(dataset.name);
  dataset.rows = whole_number(json.at("rows"));
  dataset.features = whole_number(json.at("features"));
  for (const auto& item : object_at(json, "classes").items()) {
    dataset.classes.emplace_back(item.key(), whole_number(item.value()));
  }
  json.at("sha256").get_to(dataset.sha256);
  json.at("notes").get_to(dataset.notes);
  if (json.contains("stream")) dataset.stream = json_options(object_at(json, "stream"));
  return dataset;
}

Environment json_environment(const Json& json) {
  return {.version = json.value("version", ""),
          .commit = json.value("commit", ""),
          .compiler = json.value("compiler", ""),
          .cpu = json.value("cpu", ""),
          .simd = json.value("simd", ""),
          .threads = json.value("threads", 1)};
}

Report json_report(const Json& json) {
  require_schema(json, report_schema);
  Report report;
  json.at("tool").get_to(report.tool);
  report.environment = json_environment(object_at(json, "environment"));
  if (json.contains("shard")) {
    const Json& shard = json.at("shard");
    report.shard = Shard{whole_number(shard.at("index")), whole_number(shard.at("count"))};
  }
  for (const Json& item : array_at(json, "datasets")) report.datasets.push_back(json_dataset(item));
  for (const Json& item : array_at(json, "results")) {
    const Result& result = report.results.emplace_back(json_result(item));
    if (report.dataset(result.dataset) == nullptr) {
      refuse("a result names the data set '{}', which is not listed", result.dataset);
    }
  }
  return report;
}

}  // namespace

std::string to_json(const Report& report) {
  const Environment& environment = report.environment;
  Json json = {{"schema", report_schema}, {"tool", report.tool}};
  json["environment"] = {{"version", environment.version},   {"commit", environment.commit},
                         {"compiler", environment.compiler}, {"cpu", environment.cpu},
                         {"simd", environment.simd},         {"threads", environment.threads}};
  if (report.shard)
    json["shard"] = {{"index", report.shard->index}, {"count", report.shard->count}};
  json["datasets"] = Json::array();
  for (const Dataset& dataset : report.datasets) json["datasets"].push_back(dataset_json(dataset));
  json["results"] = Json::array();
  for (const Result& result : report.results) json["results"].push_back(result_json(result));
  return json_text(json);
}

std::string to_json(const Run& run) { return json_text(run_json(run)); }

Report parse_report(std::string_view text, std::string_view source) {
  Report report;
  read_json(text, source, "a report", [&](const Json& json) { report = json_report(json); });
  return report;
}

Run parse_run(std::string_view text, std::string_view source) {
  Run run;
  read_json(text, source, "a saved run", [&](const Json& json) { run = json_run(json); });
  return run;
}

}  // namespace beliefbench::report
