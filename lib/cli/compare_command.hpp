#pragma once

#include "cli/command.hpp"

namespace beliefbench::cli {

// `beliefbench compare`: the regression gate.
Command compare_command();

}  // namespace beliefbench::cli
