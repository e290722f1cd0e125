// `beliefbench data ...`
#pragma once

#include "cli/command.hpp"

namespace beliefbench::cli {

Command list_command();
Command fetch_command();
Command verify_command();
Command describe_command();
Command export_command();

inline Command data_command() {
  return {.name = "data",
          .summary = "Download the named data sets, and see or export what a run would read.",
          .examples = {"beliefbench data list", "beliefbench data fetch a9a mnist",
                       "beliefbench data describe mine.csv"},
          .subcommands = {list_command(), fetch_command(), verify_command(), describe_command(),
                          export_command()}};
}

}  // namespace beliefbench::cli
