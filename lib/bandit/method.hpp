#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <vector>

#include "bandit/policy.hpp"
#include "core/run.hpp"
#include "kernels/rng.hpp"

namespace beliefbench::bandit {

struct Method {
  MethodSpec spec;
  // Empty for batch-train, which plays no rounds.
  std::function<std::unique_ptr<Policy>(const Game&, const Options&, const Rng&, int threads)> make;
};

// The catalog. Help and the contract tests iterate over it.
std::vector<Method> methods();
// The trivial baseline: every action is equally likely.
Method uniform_method();

// Plays the stream with settled options. Throws Diverged.
RunResult run(const Method& method, const Options& options, const data::Stream& stream,
              std::uint64_t seed, const RunContext& context = {});

}  // namespace beliefbench::bandit
