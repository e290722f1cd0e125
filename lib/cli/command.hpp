// A command line as data. Parsing, help and shell completion all read the same description.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "cli/arguments.hpp"

namespace beliefbench::cli {

struct Flag {
  std::string name;   // Without dashes.
  std::string value;  // What help shows for its value, such as FILE. Empty for a switch.
  std::string help;
  std::vector<std::string> words = {};  // Values to offer in completion.
  bool common = true;                   // Whether --help lists it. --help-all lists every flag.
  std::string group = "Options";        // Its heading in --help-all.
};

struct Command {
  std::string name;
  std::string summary;
  std::vector<std::string> examples = {};
  std::vector<Flag> flags = {};
  Flag positional = {};  // Takes any number of arguments. Without a name the command takes none.
  std::vector<Command> subcommands = {};
  // Returns the exit status. Without it the command prints its help.
  std::function<int(const Arguments&)> run = {};
  std::string details = {};  // Help shows these lines between the options and the examples.
};

// Parses, runs, and turns an exception into a message and exit status: 2 for InputError, else 1.
int command_main(const Command& command, int argc, const char* const* argv);

}  // namespace beliefbench::cli
