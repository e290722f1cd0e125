#include "report/model/experiment.hpp"

#include "core/error.hpp"
#include "report/model/json.hpp"

namespace beliefbench::report {
namespace {

constexpr int experiment_schema = 1;

Experiment::Flags json_flags(const Json& object) {
  Experiment::Flags flags;
  for (const auto& item : object.items()) {
    const Json values = item.value().is_array() ? item.value() : Json::array({item.value()});
    if (values.empty()) refuse("\"{}\" is an empty list", item.key());
    for (const Json& value : values) {
      if (value.is_null() || value.is_structured()) {
        refuse("\"{}\" must be a text, number or boolean, or a list of them", item.key());
      }
      flags[item.key()].push_back(value.is_string() ? value.get<std::string>() : value.dump());
    }
  }
  return flags;
}

Published json_published(const Json& json) {
  require_known_keys(json, {"citation", "results"});
  Published published{json.at("citation").get<std::string>(), {}};
  for (const Json& item : array_at(json, "results")) {
    require_known_keys(item, {"dataset", "method", "options", "metrics"});
    PublishedResult& result = published.results.emplace_back();
    item.at("dataset").get_to(result.dataset);
    item.at("method").get_to(result.method);
    if (item.contains("options")) result.options = json_options(object_at(item, "options"));
    object_at(item, "metrics").get_to(result.metrics);
  }
  return published;
}

}  // namespace

Experiment parse_experiment(std::string_view text, std::string_view source) {
  Experiment experiment;
  experiment.source = source;
  read_json(text, source, "an experiment file", [&](const Json& json) {
    require_schema(json, experiment_schema);
    require_known_keys(json, {"schema", "title", "tool", "options", "quick", "published"});
    experiment.title = json.value("title", experiment.source);
    json.at("tool").get_to(experiment.tool);
    experiment.options = json_flags(object_at(json, "options"));
    if (json.contains("quick")) experiment.quick = json_flags(object_at(json, "quick"));
    if (json.contains("published")) {
      experiment.published = json_published(object_at(json, "published"));
    }
  });
  return experiment;
}

}  // namespace beliefbench::report
