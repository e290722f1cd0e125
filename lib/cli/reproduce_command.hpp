#pragma once

#include "cli/command.hpp"

namespace beliefbench::cli {

// `beliefbench reproduce`: reruns the experiments of bench/experiments, which are compiled in.
Command reproduce_command();

}  // namespace beliefbench::cli
