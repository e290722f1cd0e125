#include "suite/runner.hpp"

int main(int argc, char** argv) {
  return beliefbench::suite::runner_main(beliefbench::suite::linear_tool(), argc, argv);
}
