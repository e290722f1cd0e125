#pragma once

#include "suite/command.hpp"

namespace beliefbench::suite {

// `beliefbench compare`: the regression gate.
Command compare_command();

}  // namespace beliefbench::suite
