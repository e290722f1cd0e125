#include "cli/runner.hpp"

int main(int argc, char** argv) {
  return beliefbench::cli::runner_main(beliefbench::cli::linear_tool(), argc, argv);
}
