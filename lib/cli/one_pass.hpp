#pragma once

#include "cli/ledger.hpp"
#include "cli/plan.hpp"

namespace beliefbench::cli {

// Feeds one pass over a source's blocks to all of its pending jobs side by side, and completes its
// entry. A broken row shows only now, so this throws InputError.
void run_in_one_pass(Plan& plan, std::size_t source, Ledger& ledger);

}  // namespace beliefbench::cli
