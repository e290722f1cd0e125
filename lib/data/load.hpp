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

// Calls `read(options)`, and again with a larger sample if the first rows turn out to be unlike the
// rest and the files can be read twice.
template <class Read>
auto with_enough_sample(const std::string& path, LoadOptions options, Read read) {
  try {
    return read(options);
  } catch (const SampleTooSmall&) {
    const auto is_file = [](const std::string& name) {
      return name != "-" && std::filesystem::is_regular_file(name);
    };
    if (!is_file(path) || (!options.test_file.empty() && !is_file(options.test_file))) throw;
  }
  options.large_sample = true;
  return read(options);
}

}  // namespace beliefbench::data
