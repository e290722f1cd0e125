// Where a command's results and notes go.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::cli {

// To standard output. Throws InputError if it cannot be written.
void print_output(std::string_view text);
// One line on standard error, with its control characters escaped.
void print_note(std::string_view line);

// To the file, atomically; to standard output for "" or "-". Throws InputError.
void write_output(const std::string& path, std::string_view text);
// Refuses, before any work is done, a path that write_output() would fail on, or that is one of
// the command's `inputs`.
void check_output(const std::string& path, const std::vector<std::string>& inputs = {});

// A whole file, or standard input for "-". Throws InputError.
std::string read_input(const std::string& path);

}  // namespace beliefbench::cli
