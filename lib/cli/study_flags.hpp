// From a runner's flags to a StudySpec.
#pragma once

#include "cli/command.hpp"
#include "study/spec.hpp"

namespace beliefbench::cli {

// What to run. An experiment file may set these.
std::vector<Flag> study_flags(const study::Tool& tool);
// How to run it.
std::vector<Flag> execution_flags();

// Appends `more` under a heading, except for names that `flags` has already.
void add_flags(std::vector<Flag>& flags, const std::string& group, std::vector<Flag> more);

// Throws InputError.
study::StudySpec study_spec(study::Tool tool, Arguments arguments);

}  // namespace beliefbench::cli
