#include "cli/runner.hpp"

int main(int argc, char** argv) {
  return beliefbench::cli::runner_main(beliefbench::study::bandit_tool(), argc, argv);
}
