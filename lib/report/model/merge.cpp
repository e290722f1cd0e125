#include "report/model/merge.hpp"

#include <algorithm>
#include <charconv>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"

namespace beliefbench::report {
namespace {

Options stream_identity(const Report& report, const Dataset& dataset) {
  Options identity = dataset.stream;
  identity.values["tool"] = report.tool;
  std::vector<std::string> sums;
  for (const std::string& sum : dataset.sha256) sums.push_back(sum.substr(0, 8));
  identity.values["sha256"] = join(sums, "+");
  return identity;
}

std::string merged_name(const std::vector<SavedReport>& reports, const Report& report,
                        const std::string& name) {
  std::vector<Options> identities;
  for (const SavedReport& saved : reports) {
    const Dataset* namesake = saved.report.dataset(name);
    if (namesake != nullptr) identities.push_back(stream_identity(saved.report, *namesake));
  }
  std::vector<const Options*> all;
  all.reserve(identities.size());
  for (const Options& identity : identities) all.push_back(&identity);
  return with_options(name, stream_identity(report, *report.dataset(name)), varying_options(all));
}

bool contradicts(const Result& one, const Result& other) {
  return std::ranges::any_of(one.runs, [&](const Run& run) {
    const Run* twin = other.run(run.seed);
    return twin != nullptr &&
           (twin->status != run.status || twin->outcome.metrics != run.outcome.metrics);
  });
}

void add_result(Report& merged, Result result, const std::string& source) {
  const auto twin = std::ranges::find_if(merged.results, [&](const Result& other) {
    return other.dataset == result.dataset && other.method == result.method &&
           other.options == result.options;
  });
  if (twin == merged.results.end() || contradicts(result, *twin)) {
    if (twin != merged.results.end()) result.options.values["report"] = source;
    merged.results.push_back(std::move(result));
    return;
  }
  for (Run& run : result.runs) {
    if (twin->run(run.seed) == nullptr) twin->runs.push_back(std::move(run));
  }
  std::ranges::sort(twin->runs, {}, &Run::seed);
}

// 0.10 and 1e-1 name the same number.
bool is_value(const OptionValue& value, const std::string& text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  const bool numeric = error == std::errc{} && end == text.data() + text.size();
  return option_text(value) == text || (numeric && option_text(value) == option_text(number));
}

bool is_selected(const Result& result, const Selection& selection) {
  const auto allows = [](const std::vector<std::string>& names, const std::string& name) {
    return names.empty() || std::ranges::find(names, name) != names.end();
  };
  const auto met = [&](const auto& condition) {
    return !result.options.has(condition.first) ||
           std::ranges::any_of(selection.options, [&](const auto& choice) {
             return choice.first == condition.first &&
                    is_value(result.options.at(choice.first), choice.second);
           });
  };
  return allows(selection.datasets, result.dataset) && allows(selection.methods, result.method) &&
         std::ranges::all_of(selection.options, met);
}

void require_known_names(const std::vector<SavedReport>& reports, const Selection& selection) {
  Selection known;
  std::vector<std::string> options;
  std::vector<bool> met(selection.options.size());
  for (const SavedReport& saved : reports) {
    for (const Result& result : saved.report.results) {
      add_once(known.datasets, result.dataset);
      add_once(known.methods, result.method);
      for (const auto& option : result.options.values) add_once(options, option.first);
      for (std::size_t i = 0; i < met.size(); ++i) {
        const auto& [name, text] = selection.options[i];
        if (result.options.has(name) && is_value(result.options.at(name), text)) met[i] = true;
      }
    }
  }
  const auto require = [](const char* kind, const std::string& name, const auto& names) {
    if (std::ranges::find(names, name) != names.end()) return;
    refuse("the reports have no {} '{}'; {}", kind, name, suggest(name, names));
  };
  for (const std::string& name : selection.datasets) require("data set", name, known.datasets);
  for (const std::string& name : selection.methods) require("method", name, known.methods);
  for (std::size_t i = 0; i < met.size(); ++i) {
    const auto& [name, text] = selection.options[i];
    require("option", name, options);
    if (!met[i]) refuse("the reports have no result with {}={}", name, text);
  }
}

}  // namespace

Report merge(const std::vector<SavedReport>& reports) {
  Report merged;
  merged.environment = reports.at(0).report.environment;
  if (reports.size() == 1) merged.shard = reports[0].report.shard;
  std::vector<std::string> tools;
  for (const auto& [source, report] : reports) {
    add_once(tools, report.tool);
    for (Dataset dataset : report.datasets) {
      const std::string own_name = dataset.name;
      dataset.name = merged_name(reports, report, own_name);
      if (merged.dataset(dataset.name) == nullptr) merged.datasets.push_back(dataset);
      for (const Result& result : report.results) {
        if (result.dataset != own_name) continue;
        add_result(merged,
                   {dataset.name, result.method, result.options, result.runs, {}, result.baseline},
                   source);
      }
    }
  }
  merged.tool = join(tools, ", ");
  return merged;
}

std::vector<std::string> missing_shards(const std::vector<SavedReport>& reports) {
  constexpr std::size_t most_named = 20;
  std::map<std::size_t, std::set<std::size_t>> present;
  for (const SavedReport& saved : reports) {
    if (const auto& shard = saved.report.shard) present[shard->count].insert(shard->index);
  }
  std::vector<std::string> missing;
  for (const auto& [count, indices] : present) {
    for (std::size_t index = 1; index <= count && missing.size() < most_named; ++index) {
      if (!indices.contains(index)) missing.push_back(fmt::format("{}/{}", index, count));
    }
  }
  return missing;
}

void select(std::vector<SavedReport>& reports, const Selection& selection) {
  require_known_names(reports, selection);
  for (SavedReport& saved : reports) {
    std::vector<Result>& results = saved.report.results;
    std::erase_if(results, [&](const Result& result) { return !is_selected(result, selection); });
    std::erase_if(saved.report.datasets, [&](const Dataset& dataset) {
      return std::ranges::find(results, dataset.name, &Result::dataset) == results.end();
    });
  }
}

}  // namespace beliefbench::report
