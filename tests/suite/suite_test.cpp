// What the end-to-end tests cannot see from outside.
#include "cli/checkpoint.hpp"
#include "support/catch.hpp"

namespace beliefbench::report {

TEST_CASE("a checkpoint of version 1 is read") {
  const cli::Checkpoint checkpoint(BELIEFBENCH_FIXTURES "/checkpoint-1");
  const Run run = checkpoint.load_run("a made-up run").value();
  CHECK(run.seed == 7);
  CHECK(run.outcome.metrics.at("regret") == 0.25);
  CHECK(checkpoint.load_state("a made-up run") == "some\nstate\n");
  CHECK_FALSE(checkpoint.load_run("another run"));
}

}  // namespace beliefbench::report
