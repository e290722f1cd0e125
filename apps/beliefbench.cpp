#include "datatool/commands.hpp"
#include "suite/command.hpp"
#include "suite/compare_command.hpp"
#include "suite/report_command.hpp"
#include "suite/reproduce_command.hpp"

int main(int argc, char** argv) {
  namespace suite = beliefbench::suite;
  const suite::Command command{
      .name = "beliefbench",
      .summary = "Data sets and reports for beliefflow-lr, beliefflow-mlp and bll-bandit.",
      .examples = {"beliefbench data fetch a9a", "beliefbench report a9a.json --output a9a.html",
                   "beliefbench compare base.json head.json", "beliefbench reproduce --quick"},
      .subcommands = {beliefbench::datatool::data_command(), suite::report_command(),
                      suite::compare_command(), suite::reproduce_command()}};
  return suite::command_main(command, argc, argv);
}
