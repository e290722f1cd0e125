#pragma once

#include <string_view>

namespace beliefbench {

// Refuses, before anything is allocated, a model of more than a quarter of the machine's memory:
// several runs are in memory at once.
void require_memory(double bytes, std::string_view what, std::string_view remedy);

}  // namespace beliefbench
