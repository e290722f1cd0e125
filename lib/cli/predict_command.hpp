#pragma once

#include "cli/command.hpp"

namespace beliefbench::cli {

// beliefbench predict
Command predict_command();

}  // namespace beliefbench::cli
