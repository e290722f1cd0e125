// Telling a log from a labelled file.
#include <algorithm>

#include "data/catalog/catalog.hpp"
#include "data/io/unicode.hpp"
#include "data/logs/log.hpp"
#include "data/logs/outcome_table.hpp"
#include "data/logs/vw_log.hpp"

namespace beliefbench::data {
namespace {

// A pipe cannot be looked at twice.
bool is_plain_file(const std::string& source) {
  std::error_code ignored;
  return source != "-" && std::filesystem::is_regular_file(source, ignored) &&
         manifest_for(source) == nullptr;
}

// Empty unless the names look like a log's.
std::string log_advice(const Names& columns) {
  const auto find = [&](std::initializer_list<std::string_view> stems) {
    for (const std::string_view stem : stems) {
      for (const std::string& column : columns) {
        const std::string name = '_' + lower_case(column) + '_';
        if (name.find(stem) != std::string::npos) return column;
      }
    }
    return std::string();
  };
  const std::string action = find({"_action_", "_arm_", "_item_", "_treatment_", "_variant_"});
  const std::string reward = find({"reward", "_click", "_conver", "_revenue_", "_outcome_"});
  const std::string propensity = find({"propensity", "pscore", "_probability_", "_prob_"});
  const bool plain_names = !find({"_action_", "_arm_"}).empty() && !find({"reward"}).empty();
  const bool telling = !find({"propensity", "pscore"}).empty();
  const auto found = std::ranges::count_if(std::array{action, reward, propensity},
                                           [](const std::string& name) { return !name.empty(); });
  if (!plain_names && found < (telling ? 2 : 3)) return {};
  const auto shown = [](const std::string& name) {
    return name.empty() ? "COLUMN" : excerpt(name);
  };
  return fmt::format(
      "its columns look like a bandit's log, not like labelled rows; to compare policies on a log, "
      "use --action {} --reward {} --propensity {}",
      shown(action), shown(reward), shown(propensity));
}

// Empty where it is no readable table.
Names header_of(const std::string& path, const LoadOptions& options) {
  try {
    Mapping mapping;
    const OpenFile file = open_table_or_vw(path, options, mapping);
    Names names;
    if (!file.records) return names;
    for (const Field& field : file.records->head().fields) names.push_back(field.name);
    return names;
  } catch (const InputError&) {
    return {};
  }
}

}  // namespace

bool is_log(const std::string& source, const LoadOptions& options, const LogOptions& log) {
  if (is_vw_log_format(options.format) ||
      !(log.action + log.reward + log.propensity + log.action_features).empty())
    return true;
  if (!(options.format.empty() || options.format == "vw") || !is_plain_file(source)) return false;
  try {
    Notes notes;
    const Lines lines(unpack(Input::open(source), notes), notes, options.encoding);
    return looks_like_vw_log(lines.sample());
  } catch (const InputError&) {
    return false;  // It is no text, or load() will name the fault.
  }
}

std::unique_ptr<Dataset> load_unless_log(const std::string& source, const LoadOptions& options,
                                         std::vector<std::string>& warnings) {
  std::unique_ptr<Dataset> dataset;
  try {
    dataset = load(source, options);
  } catch (const InputError& error) {
    const std::string advice = is_plain_file(source) ? log_advice(header_of(source, options)) : "";
    if (advice.empty()) throw;
    refuse("{}; but {}", error.what(), advice);
  }
  Names names;
  for (const ColumnDescription& column : dataset->description().columns)
    names.push_back(column.name);
  if (std::string advice = log_advice(names); !advice.empty())
    warnings.push_back(std::move(advice));
  return dataset;
}

}  // namespace beliefbench::data
