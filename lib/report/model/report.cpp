#include "report/model/report.hpp"

#include <algorithm>
#include <set>

#include "core/text.hpp"

namespace beliefbench::report {

std::size_t Result::count(Status status) const {
  return static_cast<std::size_t>(std::ranges::count(runs, status, &Run::status));
}

const Run* Result::run(std::uint64_t seed) const {
  const auto found = std::ranges::find(runs, seed, &Run::seed);
  return found == runs.end() ? nullptr : &*found;
}

const Dataset* Report::dataset(std::string_view name) const {
  const auto found = std::ranges::find(datasets, name, &Dataset::name);
  return found == datasets.end() ? nullptr : &*found;
}

std::string status_name(Status status) {
  if (status == Status::ok) return "ok";
  return status == Status::diverged ? "diverged" : "failed";
}

std::vector<std::string> varying_options(const std::vector<const Options*>& all) {
  std::set<std::string> names;
  for (const Options* one : all) {
    for (const auto& [name, value] : one->values) {
      for (const Options* other : all) {
        if (!other->has(name) || other->at(name) != value) names.insert(name);
      }
    }
  }
  return {names.begin(), names.end()};
}

std::string with_options(const std::string& name, const Options& options,
                         const std::vector<std::string>& shown) {
  std::vector<std::string> parts;
  for (const std::string& option : shown) {
    if (options.has(option)) parts.push_back(option + "=" + option_text(options.at(option)));
  }
  return parts.empty() ? name : name + " (" + join(parts, ", ") + ")";
}

}  // namespace beliefbench::report
