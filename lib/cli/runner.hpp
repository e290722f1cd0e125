// The command line that beliefflow-lr, beliefflow-mlp and bll-bandit share.
#pragma once

#include <string>
#include <vector>

#include "cli/command.hpp"
#include "cli/tool.hpp"
#include "report/model/experiment.hpp"

namespace beliefbench::cli {

// How to run a study, as opposed to what to run: none of these changes a result.
std::vector<Flag> execution_flags();

// Puts the experiment's options behind those that were typed. Throws InputError.
Arguments with_experiment(Arguments arguments, const report::Experiment& experiment,
                          const Tool& tool);

int runner_main(const Tool& tool, int argc, const char* const* argv);

}  // namespace beliefbench::cli
