#include "cli/method_flags.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"

namespace beliefbench::cli {
namespace {

using study::Method;

// "(default: 0.1, paper 0.2; bflo: 1)". Methods are named unless most of them agree.
std::string defaults_text(const study::Tool& tool, const std::string& option) {
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  std::size_t methods = 0;
  for (const Method& method : tool.methods) {
    if (method.is_baseline()) continue;
    ++methods;
    const OptionSpec* spec = method.option(option);
    if (spec == nullptr) continue;
    const std::string values =
        spec->fallback + (spec->paper.empty() ? "" : ", paper " + spec->paper);
    auto group = std::ranges::find_if(groups, [&](const auto& one) { return one.first == values; });
    if (group == groups.end()) group = groups.insert(group, {values, {}});
    group->second.push_back(method.name());
  }
  std::vector<std::string> parts;
  for (const auto& [values, names] : groups)
    parts.push_back((2 * names.size() > methods ? "default" : join(names, ", ")) + ": " + values);
  return "(" + join(parts, "; ") + ")";
}

Flag method_flag(const study::Tool& tool, const OptionSpec& spec) {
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

std::vector<external::Placeholder> placeholders(const Arguments& arguments) {
  std::vector<external::Placeholder> all;
  for (const std::string flag : {"external-grid", "external-tune"}) {
    for (const std::string& text : arguments.all(flag)) {
      const std::size_t equals = text.find('=');
      if (equals == 0 || equals == std::string::npos)
        refuse("--{}: '{}' is not NAME=A,B", flag, text);
      const external::Placeholder one{text.substr(0, equals),
                                      Arguments{{{flag, {text.substr(equals + 1)}}}}.list(flag),
                                      flag == "external-tune"};
      const auto has_it = [&](const std::string& command) {
        return command.find(one.pattern()) != std::string::npos;
      };
      if (std::ranges::none_of(arguments.all("external"), has_it))
        refuse("--{}: no --external command contains {}", flag, one.pattern());
      if (std::ranges::find(all, one.name, &external::Placeholder::name) != all.end())
        refuse("--{}: {} is given twice", flag, one.name);
      all.push_back(one);
    }
  }
  return all;
}

}  // namespace

Flag method_choice_flag(const study::Tool& tool) {
  Flag flag{"method", "A,B", "methods from the list below, or all"};
  for (const Method& method : tool.methods) {
    if (!method.is_baseline()) flag.words.push_back(method.name());
  }
  return flag;
}

std::string method_list(const study::Tool& tool) {
  std::string text = "Methods (* runs by default):\n";
  for (const Method& method : tool.methods) {
    if (method.is_baseline()) continue;
    text += fmt::format("  {:<25} {}\n", method.name() + (method.spec().by_default ? " *" : ""),
                        method.spec().summary);
  }
  return text + '\n';
}

std::vector<Flag> method_flags(const study::Tool& tool) {
  std::vector<Flag> flags;
  for (const Method& method : tool.methods) {
    for (const OptionSpec& spec : method.spec().options) {
      if (method.option(spec.name) != nullptr &&
          std::ranges::find(flags, spec.name, &Flag::name) == flags.end())
        flags.push_back(method_flag(tool, spec));
    }
  }
  return flags;
}

std::vector<Flag> external_flags() {
  return {
      {"external", "COMMAND", "also run your own program, which speaks the line protocol"},
      {"external-name", "A,B", "a name for each --external (default: external)", {}, false},
      {"external-grid",
       "NAME=A,B",
       "run the command with each value in place of {NAME}",
       {},
       false},
      {"external-tune",
       "NAME=A,B",
       "choose the value of {NAME} as auto does, from at most seven",
       {},
       false},
      {"external-timeout",
       "SECONDS",
       fmt::format("how long one answer may take (default: {})",
                   external::Program().timeout_seconds),
       {},
       false},
  };
}

void add_external_methods(study::Tool& tool, const Arguments& arguments) {
  const std::vector<std::string>& commands = arguments.all("external");
  std::vector<std::string> names = arguments.list("external-name");
  if (names.empty()) names.resize(commands.size(), "external");
  if (names.size() != commands.size()) refuse("--external-name needs one name for each --external");
  const std::optional<std::size_t> timeout = arguments.count("external-timeout", 1);
  const std::vector<external::Placeholder> all = placeholders(arguments);
  for (std::size_t i = 0; i < commands.size(); ++i) {
    if (commands[i].empty()) refuse("--external needs a command");
    external::Program program{commands[i]};
    if (timeout) program.timeout_seconds = static_cast<double>(*timeout);
    for (const external::Placeholder& one : all) {
      if (program.command.find(one.pattern()) != std::string::npos)
        program.placeholders.push_back(one);
    }
    tool.add_external(names[i], program);
  }
}

}  // namespace beliefbench::cli
