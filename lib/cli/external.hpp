// Methods that run as another program. It is sent features, and then only the label or reward that
// the rules allow; the suite keeps the score.
#pragma once

#include <vector>

#include "cli/command.hpp"
#include "cli/tool.hpp"

namespace beliefbench::cli {

std::vector<Flag> external_flags();

// One for each --external. Throws InputError.
std::vector<Method> external_methods(const Tool& tool, const Arguments& arguments);

}  // namespace beliefbench::cli
