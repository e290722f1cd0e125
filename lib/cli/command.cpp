#include "cli/command.hpp"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "cli/completion.hpp"
#include "cli/console.hpp"
#include "cli/environment.hpp"
#include "core/error.hpp"
#include "core/text.hpp"

namespace beliefbench::cli {
namespace {

// NOLINTNEXTLINE(misc-no-recursion): as deep as the subcommands.
void declare(CLI::App& app, const Command& command) {
  app.set_help_flag();
  app.allow_extras();
  app.add_flag("-h,--help");
  app.add_flag("--help-all");
  app.add_flag("--version");
  for (const Flag& flag : command.flags) {
    const std::string name = "--" + flag.name;
    CLI::Option* option = flag.value.empty() ? app.add_flag(name) : app.add_option(name);
    option->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
  }
  if (!command.positional.name.empty()) {
    app.add_option("positional")->expected(0, -1)->allow_extra_args();
  }
  app.require_subcommand(0, 1);
  for (const Command& inner : command.subcommands) declare(*app.add_subcommand(inner.name), inner);
}

// `term` in the left column and `text` wrapped in the right one.
std::string help_entry(const std::string& term, const std::string& text) {
  constexpr std::size_t left = 26;
  constexpr std::size_t width = 100;
  std::string lines;
  std::string line = "  " + term + ' ';
  for (const std::string& word : split(text, ' ')) {
    const bool starts_late = lines.empty() && line.size() == term.size() + 3 && line.size() > left;
    if (starts_late || line.size() + 1 + word.size() > width) {
      lines += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
      line.clear();
    }
    line.resize(std::max(line.size(), left), ' ');
    line += ' ' + word;
  }
  return lines + line + '\n';
}

std::string help_text(const Command& command, const std::string& path, bool everything) {
  const Flag& positional = command.positional;
  std::string text = fmt::format("{}\n\nUsage: {}{}{}{}\n\n", command.summary, path,
                                 command.subcommands.empty() ? "" : " COMMAND",
                                 positional.name.empty() ? "" : " " + positional.value,
                                 command.flags.empty() ? "" : " [OPTIONS]");
  for (const Command& inner : command.subcommands) text += help_entry(inner.name, inner.summary);
  if (!positional.name.empty()) text += help_entry(positional.value, positional.help);
  bool more = false;
  for (const Flag& flag : command.flags) {
    more = more || !flag.common;
    if (!flag.common && !everything) continue;
    text += help_entry("--" + flag.name + (flag.value.empty() ? "" : " " + flag.value), flag.help);
  }
  if (more && !everything) text += help_entry("--help-all", "list every option");
  text += help_entry("--help, --version", "show this help, or the version");
  if (!command.examples.empty()) text += "\nExamples:\n  " + join(command.examples, "\n  ") + '\n';
  return text;
}

void refuse_extras(const CLI::App& app, const Command& command, const std::string& path) {
  for (const std::string& extra : app.remaining()) {
    if (extra == "--") continue;
    std::vector<std::string> known;
    if (!extra.starts_with('-')) {
      for (const Command& inner : command.subcommands) known.push_back(inner.name);
      if (known.empty()) refuse("unexpected argument '{}'; see {} --help", extra, path);
      refuse("unknown command '{}'; {}", extra, suggest(extra, known));
    }
    for (const Flag& flag : command.flags) known.push_back("--" + flag.name);
    // Only the near miss: help lists the flags better than a message can.
    const std::string hint = suggest(extra.substr(0, extra.find('=')), known);
    const std::size_t end = hint.find("? ");
    refuse("unknown option '{}'; {}", extra,
           end == std::string::npos ? "see " + path + " --help-all" : hint.substr(0, end + 1));
  }
}

Arguments arguments_of(const CLI::App& app, const Command& command) {
  Arguments arguments;
  for (const Flag& flag : command.flags) {
    const std::vector<std::string>& values = app.get_option("--" + flag.name)->results();
    if (values.empty()) continue;
    // The parser takes whatever follows as the value, also the next flag.
    for (const std::string& value : values) {
      if (value.starts_with("--")) refuse("--{} needs a value, not '{}'", flag.name, value);
    }
    arguments.typed[flag.name] = values;
  }
  if (!command.positional.name.empty() && app.count("positional") > 0) {
    arguments.typed[command.positional.name] = app.get_option("positional")->results();
  }
  return arguments;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the subcommands.
int dispatch(const CLI::App& app, const Command& command, const std::string& path) {
  const Arguments arguments = arguments_of(app, command);
  refuse_extras(app, command, path);
  if (app.count("--version") > 0) {
    print_output(fmt::format("{} {}\n", path, version_text()));
    return 0;
  }
  for (const Command& inner : command.subcommands) {
    if (app.got_subcommand(inner.name)) {
      return dispatch(*app.get_subcommand(inner.name), inner, path + ' ' + inner.name);
    }
  }
  const bool everything = app.count("--help-all") > 0;
  if (command.run && !everything && app.count("--help") == 0) {
    return command.run(arguments);
  }
  print_output(help_text(command, path, everything));
  return 0;
}

}  // namespace

int command_main(const Command& command, int argc, const char* const* argv) {
  const auto fail = [&](std::string_view cause, int status) {
    for (const std::string& line : split(fmt::format("{}: {}", command.name, cause), '\n')) {
      print_note(line);
    }
    return status;
  };
  try {
    const std::span words(argv, static_cast<std::size_t>(argc));
    if (argc > 1 && std::string_view(words[1]) == "--complete") {
      print_output(completions(command, words.subspan(2)));
      return 0;
    }
    CLI::App app;
    declare(app, command);
    app.parse(argc, argv);
    return dispatch(app, command, command.name);
  } catch (const CLI::ParseError& error) {
    return fail(error.what(), 2);
  } catch (const InputError& error) {
    return fail(error.what(), 2);
  } catch (const std::bad_alloc&) {
    return fail("out of memory", 1);
  } catch (const std::exception& error) {
    return fail(error.what(), 1);
  }
}

}  // namespace beliefbench::cli
