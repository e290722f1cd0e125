// Fitting a study into the memory and the cores that it may use.
#pragma once

#include <span>

#include "study/plan.hpp"

namespace beliefbench::study {

// The cores that this process may use: its affinity mask's, or fewer under a cgroup's CPU quota.
int usable_cores();

// The most threads, up to `threads`, on which any of these jobs fit into memory together. This
// process gets one of `processes` equal shares of it. Throws InputError if a job does not fit
// alone.
int threads_that_fit(const Plan& plan, std::span<const std::size_t> jobs, int threads,
                     int processes);

// Refuses a cell that needs `bytes` where only `available` are.
[[noreturn]] void refuse_memory(const Plan& plan, const GridCell& cell, double bytes,
                                double available);

// Warns where a cell runs in a cheaper form than usual, or is forecast to take long.
void warn_of_cost(const Plan& plan, const GridCell& cell, Observer& observer);

}  // namespace beliefbench::study
