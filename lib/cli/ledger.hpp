#pragma once

#include <vector>

#include "cli/checkpoint.hpp"
#include "cli/plan.hpp"
#include "cli/progress.hpp"

namespace beliefbench::cli {

// The runs of a plan as they come in: kept, saved to the checkpoint and shown as progress.
// Thread-safe for different jobs.
class Ledger {
 public:
  // Starts with the runs that the checkpoint holds. Both must outlive it; `checkpoint` may be null.
  Ledger(const Plan& plan, const Checkpoint* checkpoint, bool quiet);

  // The jobs that were still to run at the start.
  [[nodiscard]] const std::vector<std::size_t>& pending() const { return pending_; }
  Progress& progress() { return progress_; }
  [[nodiscard]] RunContext context_for(std::size_t job);
  void record(std::size_t job, report::Run run);
  // Once every job is recorded.
  [[nodiscard]] report::Report report(int threads) &&;

 private:
  std::vector<std::size_t> restore(bool quiet);

  const Plan* plan_;
  const Checkpoint* checkpoint_;
  std::vector<report::Run> runs_;
  std::vector<std::size_t> pending_;
  Progress progress_;
};

// Lets a run continue from the checkpoint and save to it. `checkpoint` may be null.
RunContext resumable_context(const Plan& plan, std::size_t job, const Checkpoint* checkpoint);

}  // namespace beliefbench::cli
