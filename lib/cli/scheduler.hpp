// Spreads jobs over threads. Neither the order nor the thread count changes a result.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "cli/ledger.hpp"
#include "cli/plan.hpp"

namespace beliefbench::cli {

// A stream is a large copy, so jobs come in waves: a wave is all the jobs of a few streams, which
// are made side by side, shared by their jobs, and freed when the next wave starts.
struct Ticket {
  std::size_t job = 0;
  std::size_t wave = 0;
};

std::vector<Ticket> issue_tickets(const Plan& plan, const std::vector<std::size_t>& jobs,
                                  int threads);

// Where workers get their jobs and leave their runs. take() is called by one thread at a time.
struct Desk {
  std::function<std::optional<Ticket>()> take;
  std::function<RunContext(std::size_t job)> context_for;
  std::function<void(std::size_t job, report::Run)> record;
};

Desk desk_of(Ledger& ledger, std::function<std::optional<Ticket>()> take);

// How many of the jobs could use more than one thread.
std::size_t parallel_jobs(const Plan& plan, const std::vector<std::size_t>& jobs);

// Works until the desk has no more tickets, `threads / threads_each` jobs at a time.
void work_at(const Desk& desk, const Plan& plan, int threads, int threads_each);

// Runs the ledger's pending jobs in this process, but for those on a source read in one pass.
void run_pending(const Plan& plan, Ledger& ledger, int threads);

}  // namespace beliefbench::cli
