#pragma once

#include "report/report.hpp"
#include "suite/arguments.hpp"
#include "suite/tool.hpp"

namespace beliefbench::suite {

// Plans and runs what the arguments ask of the tool, with notes and warnings on standard error.
// Throws InputError before the first run, unless a source is read in one pass.
report::Report run_study(const Tool& tool, const Arguments& arguments);

// 1 if a run failed or diverged, else 0.
int exit_status(const report::Report& report);

}  // namespace beliefbench::suite
