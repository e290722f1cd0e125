#pragma once

#include "cli/arguments.hpp"
#include "cli/tool.hpp"
#include "cli/transport.hpp"
#include "report/model/report.hpp"

namespace beliefbench::cli {

// Plans and runs what the arguments ask of the tool, with notes and warnings on standard error.
// Throws InputError before the first run, unless a source is read in one pass.
report::Report run_study(const Tool& tool, const Arguments& arguments, Transport* mpi = nullptr);
// What the MPI ranks other than 0 do meanwhile.
void assist_study(const Tool& tool, const Arguments& arguments, Transport& mpi);

// 1 if a run failed or diverged, else 0.
int exit_status(const report::Report& report);

}  // namespace beliefbench::cli
