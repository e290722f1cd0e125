#pragma once

#include <cstdint>

#include "core/run.hpp"
#include "evaluation/run_hooks.hpp"
#include "policies/method.hpp"

namespace beliefbench::evaluation {

// Plays the stream with settled options, then scores the test sets. Throws Diverged.
RunResult run_bandit(const policies::Method& method, const Options& options,
                     const data::Stream& stream, std::uint64_t seed, RunContext& context,
                     const RunHooks& hooks = {});

}  // namespace beliefbench::evaluation
