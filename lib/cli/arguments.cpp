#include "cli/arguments.hpp"

#include <algorithm>
#include <filesystem>
#include <set>

#include "core/error.hpp"
#include "core/options.hpp"
#include "core/text.hpp"

namespace beliefbench::cli {
namespace {

OptionSpec spec_of(std::string_view name, OptionSpec::Kind kind) {
  return {.name = std::string(name), .help = "", .kind = kind, .fallback = ""};
}

}  // namespace

const std::vector<std::string>& Arguments::all(std::string_view name) const {
  static const std::vector<std::string> none;
  for (const Values* values : {&typed, &fallback}) {
    if (const auto found = values->find(name); found != values->end()) return found->second;
  }
  return none;
}

std::vector<std::string> Arguments::list(std::string_view name) const {
  std::vector<std::string> items;
  std::set<std::string> seen;
  for (const std::string& value : all(name)) {
    std::error_code ignored;
    const bool whole = std::filesystem::exists(value, ignored);
    for (const std::string& item : whole ? std::vector{value} : split(value, ',')) {
      if (item.empty()) refuse("--{}: '{}' has an empty entry", name, value);
      if (seen.insert(item).second) items.push_back(item);
    }
  }
  return items;
}

std::string Arguments::text(std::string_view name, std::string_view otherwise) const {
  if (!has(name)) return std::string(otherwise);
  if (all(name).back().empty()) refuse("--{} needs a value", name);
  return all(name).back();
}

bool Arguments::on(std::string_view name) const {
  return std::get<bool>(spec_of(name, OptionSpec::Kind::flag).parse(text(name, "false")));
}

std::optional<std::size_t> Arguments::count(std::string_view name, double least,
                                            double most) const {
  if (!has(name)) return std::nullopt;
  OptionSpec spec = spec_of(name, OptionSpec::Kind::count);
  spec.least = least;
  spec.most = most;
  return static_cast<std::size_t>(std::get<std::int64_t>(spec.parse(text(name))));
}

std::optional<std::size_t> Arguments::choice(std::string_view name,
                                             const std::vector<std::string>& words) const {
  if (!has(name)) return std::nullopt;
  OptionSpec spec = spec_of(name, OptionSpec::Kind::word);
  spec.words = words;
  const auto word = std::get<std::string>(spec.parse(text(name)));
  return static_cast<std::size_t>(std::ranges::find(words, word) - words.begin());
}

}  // namespace beliefbench::cli
