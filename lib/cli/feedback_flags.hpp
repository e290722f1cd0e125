// The options on where a method's feedback comes from, and when.
#pragma once

#include "cli/arguments.hpp"
#include "cli/command.hpp"
#include "study/spec.hpp"

namespace beliefbench::cli {

// For bandits alone.
std::vector<Flag> log_flags();
std::vector<Flag> late_feedback_flags();

// For a spec that has its settings. Throws InputError.
void apply_feedback_flags(const Arguments& arguments, study::StudySpec& spec);

}  // namespace beliefbench::cli
