#pragma once

#include "cli/command.hpp"

namespace beliefbench::cli {

// `beliefbench report`: tables and pictures from saved reports.
Command report_command();

}  // namespace beliefbench::cli
