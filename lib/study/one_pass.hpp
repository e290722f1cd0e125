#pragma once

#include "study/plan.hpp"
#include "study/results.hpp"

namespace beliefbench::study {

// Feeds a source's blocks to all of its pending jobs side by side, and completes its entry. A file
// is read again if the jobs do not fit into memory together. A broken row shows only now, so this
// throws InputError.
void run_in_one_pass(Plan& plan, std::size_t source, Results& results, int threads,
                     Observer& observer);

}  // namespace beliefbench::study
