#include "cli/runner.hpp"

int main(int argc, char** argv) {
  return beliefbench::cli::runner_main(beliefbench::cli::network_tool(), argc, argv);
}
