#include "cli/runner.hpp"

int main(int argc, char** argv) {
  return beliefbench::cli::runner_main(beliefbench::study::network_tool(), argc, argv);
}
