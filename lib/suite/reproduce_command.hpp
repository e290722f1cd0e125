#pragma once

#include "suite/command.hpp"

namespace beliefbench::suite {

// `beliefbench reproduce`: reruns the experiments of bench/experiments, which are compiled in.
Command reproduce_command();

}  // namespace beliefbench::suite
