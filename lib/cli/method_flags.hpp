// The flags that choose methods and set their options.
#pragma once

#include "cli/command.hpp"
#include "study/grid.hpp"

namespace beliefbench::cli {

Flag method_choice_flag(const study::Tool& tool);
// One flag for each option name in the tool's catalog.
std::vector<Flag> method_flags(const study::Tool& tool);
std::vector<Flag> external_flags();
// For help: each method with its summary.
std::string method_list(const study::Tool& tool);

// Adds a method for each --external. Throws InputError.
void add_external_methods(study::Tool& tool, const Arguments& arguments);

}  // namespace beliefbench::cli
