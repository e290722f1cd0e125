// `beliefbench data ...`
#pragma once

#include "suite/command.hpp"

namespace beliefbench::datatool {

suite::Command list_command();
suite::Command fetch_command();
suite::Command verify_command();
suite::Command describe_command();
suite::Command export_command();

inline suite::Command data_command() {
  return {.name = "data",
          .summary = "Download the named data sets, and see or export what a run would read.",
          .examples = {"beliefbench data list", "beliefbench data fetch a9a mnist",
                       "beliefbench data describe mine.csv"},
          .subcommands = {list_command(), fetch_command(), verify_command(), describe_command(),
                          export_command()}};
}

}  // namespace beliefbench::datatool
