// The bandit methods' options, and the defaults that depend on the stream.
#pragma once

#include <string_view>

#include "core/run.hpp"

namespace beliefbench::bandit {

// The options of these space-separated names.
std::vector<OptionSpec> options_named(const std::string& names);

// Replaces each "auto" by the value for this kind of stream and encoder, drops the options that
// have no effect, and refuses what cannot run.
void settle(std::string_view method, Options& options, const StreamShape& shape, Preset preset);

}  // namespace beliefbench::bandit
