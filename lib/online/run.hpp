#pragma once

#include <cstdint>
#include <memory>
#include <span>

#include "core/run.hpp"
#include "data/examples.hpp"
#include "online/method.hpp"

namespace beliefbench::online {

// Progressive validation of one method: predict, score, then learn. The stream arrives in blocks,
// so that many runs can share one pass over a pipe; where the blocks end changes no result.
class Run {
 public:
  // `options` are settled ones. `method` must outlive the run.
  Run(const Method& method, Options options, int classes, std::uint64_t seed);
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;
  ~Run();

  // The first block holds data::prefix_rows rows or more, or the whole stream. Throws Diverged.
  void consume(const data::Examples& block, const RunContext& context = {});
  RunResult finish(std::span<const data::TestSet> tests);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

RunResult run(const Method& method, const Options& options, const data::Stream& stream,
              std::uint64_t seed, const RunContext& context = {});

}  // namespace beliefbench::online
