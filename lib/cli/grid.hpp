// From method flags to the settings that are run.
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "cli/tool.hpp"

namespace beliefbench::cli {

struct Setting {
  Method method;
  Options options;  // Complete, but not yet settled for a stream.
};

// One flag for each option name in the tool's catalog.
std::vector<Flag> method_flags(const Tool& tool);

// Each chosen or external method, then the trivial baseline, with every combination of the values
// given for the options that it has. Throws InputError.
std::vector<Setting> expand_grid(const Tool& tool, const Arguments& arguments, Preset preset);

}  // namespace beliefbench::cli
