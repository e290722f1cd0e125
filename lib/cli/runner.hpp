// The command line that beliefflow-lr, beliefflow-mlp and bll-bandit share.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "report/model/experiment.hpp"
#include "study/study.hpp"

namespace beliefbench::cli {

// Runs the study with its notes, warnings and progress on standard error.
report::Report run_on_console(const study::StudySpec& spec, bool quiet,
                              study::Transport* mpi = nullptr);
// 1 if a run failed or diverged, else 0.
int exit_status(const report::Report& report);

// Puts the experiment's options behind those that were typed. Throws InputError.
Arguments with_experiment(Arguments arguments, const report::Experiment& experiment,
                          const study::Tool& tool);

// Applies --config, and returns the figures that the experiment cites. Throws InputError.
report::Published apply_config(const study::Tool& tool, Arguments& arguments);
// Refuses a --json that cannot be written, or that would replace another of the study's files.
void check_report_path(const study::StudySpec& spec, const Arguments& arguments);

int runner_main(const study::Tool& tool, int argc, const char* const* argv);

}  // namespace beliefbench::cli
