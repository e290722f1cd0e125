#pragma once

#include "suite/command.hpp"

namespace beliefbench::suite {

// `beliefbench report`: tables and pictures from saved reports.
Command report_command();

}  // namespace beliefbench::suite
