#include "cli/grid.hpp"

#include <algorithm>

#include "cli/external.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace beliefbench::cli {
namespace {

constexpr std::size_t most_settings = 10'000;

const OptionSpec* find_option(const Method& method, const std::string& name) {
  const std::vector<OptionSpec>& options = method.spec().options;
  const auto found = std::ranges::find(options, name, &OptionSpec::name);
  return found == options.end() ? nullptr : &*found;
}

std::vector<std::string> owners(const std::vector<Method>& methods, const std::string& option) {
  std::vector<std::string> names;
  for (const Method& method : methods) {
    if (find_option(method, option) != nullptr) names.push_back(method.spec().name);
  }
  return names;
}

// "(default: 0.1, paper 0.2; bflo: 1)". Methods are named unless most of them agree.
std::string defaults_text(const Tool& tool, const std::string& option) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const Method& method : tool.methods) {
    const OptionSpec* spec = find_option(method, option);
    if (spec == nullptr) continue;
    const std::string values =
        spec->fallback + (spec->paper.empty() ? "" : ", paper " + spec->paper);
    auto group = std::ranges::find_if(groups, [&](const auto& one) { return one.first == values; });
    if (group == groups.end()) group = groups.insert(group, {values, {}});
    group->second.push_back(method.spec().name);
  }
  std::vector<std::string> parts;
  for (const auto& [values, names] : groups) {
    const bool usual = 2 * names.size() > tool.methods.size();
    parts.push_back((usual ? "default" : join(names, ", ")) + ": " + values);
  }
  return "(" + join(parts, "; ") + ")";
}

Flag method_flag(const Tool& tool, const OptionSpec& spec) {
  Flag flag{spec.name, "X", spec.help, spec.words};
  if (spec.kind == OptionSpec::Kind::flag) flag.words.insert(flag.words.begin(), {"true", "false"});
  if (spec.kind == OptionSpec::Kind::count) flag.value = "N";
  if (spec.kind == OptionSpec::Kind::layers) flag.value = "NxN";
  if (spec.kind == OptionSpec::Kind::flag || spec.kind == OptionSpec::Kind::word) {
    flag.value = flag.words.empty() ? "TEXT" : join(flag.words, "|");
  }
  flag.help += ' ' + defaults_text(tool, spec.name);
  flag.common = std::ranges::find(tool.common_options, spec.name) != tool.common_options.end();
  return flag;
}

std::vector<Method> chosen_methods(const Tool& tool, const Arguments& arguments) {
  std::vector<std::string> known;
  std::vector<std::string> names = arguments.list("method");
  for (const Method& method : tool.methods) {
    known.push_back(method.spec().name);
    if (!arguments.has("method") && method.spec().by_default) names.push_back(known.back());
  }
  if (names == std::vector<std::string>{"all"}) names = known;
  // These run whether they are named or not.
  std::vector<Method> always = external_methods(tool, arguments);
  always.push_back(tool.baseline);
  for (const Method& method : always) std::erase(names, method.spec().name);
  std::vector<Method> methods;
  for (const std::string& name : names) {
    const auto found = std::ranges::find(known, name);
    if (found == known.end()) refuse("unknown method '{}'; {}", name, suggest(name, known));
    methods.push_back(tool.methods[static_cast<std::size_t>(found - known.begin())]);
  }
  methods.insert(methods.end(), always.begin(), always.end());
  return methods;
}

std::vector<Options> combinations(const Method& method, const Arguments& arguments) {
  std::vector<Options> all(1);
  for (const OptionSpec& spec : method.spec().options) {
    if (!arguments.has(spec.name)) continue;
    const std::vector<std::string> texts = arguments.list(spec.name);
    if (all.size() * texts.size() > most_settings) {
      refuse("the grid has more than {} settings for {}", most_settings, method.spec().name);
    }
    std::vector<Options> wider;
    for (const Options& options : all) {
      for (const std::string& text : texts) {
        wider.emplace_back(options).values[spec.name] = spec.parse(text);
      }
    }
    all = std::move(wider);
  }
  return all;
}

}  // namespace

std::vector<Flag> method_flags(const Tool& tool) {
  std::vector<Flag> flags;
  for (const Method& method : tool.methods) {
    for (const OptionSpec& spec : method.spec().options) {
      if (std::ranges::find(flags, spec.name, &Flag::name) != flags.end()) continue;
      flags.push_back(method_flag(tool, spec));
    }
  }
  return flags;
}

std::vector<Setting> expand_grid(const Tool& tool, const Arguments& arguments, Preset preset) {
  const std::vector<Method> methods = chosen_methods(tool, arguments);
  for (const auto& [option, values] : arguments.typed) {
    const std::vector<std::string> all_owners = owners(tool.methods, option);
    if (all_owners.empty() || !owners(methods, option).empty()) continue;
    refuse("--{} belongs to {}, which --method does not name", option, join(all_owners, ", "));
  }
  std::vector<Setting> settings;
  for (const Method& method : methods) {
    for (const Options& given : combinations(method, arguments)) {
      settings.push_back({method, with_defaults(method.spec().options, given, preset)});
    }
  }
  return settings;
}

}  // namespace beliefbench::cli
