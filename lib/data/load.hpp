// The two halves of load() for a user's file.
#pragma once

#include <memory>
#include <string>

#include "data/features/reader.hpp"

namespace beliefbench::data {

// For a --data value that names no data set. Makes all guesses, and reads no row yet.
std::unique_ptr<Reader> open_file(const std::string& path, LoadOptions options);
// Reads the open file and the test file into memory.
std::unique_ptr<Dataset> read_dataset(const std::string& name, Reader& reader);

}  // namespace beliefbench::data
