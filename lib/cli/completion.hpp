#pragma once

#include <span>
#include <string>

#include "cli/command.hpp"

namespace beliefbench::cli {

// What may stand for the last of `words`, which follow the program's name: one candidate a line.
// A last line "/" says that a path may too. cmake/completion.bash asks for this with --complete.
std::string completions(const Command& command, std::span<const char* const> words);

}  // namespace beliefbench::cli
