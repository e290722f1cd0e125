#pragma once

#include <string>

#include "data/dataset.hpp"

namespace beliefbench::data {

// Checks that a --data value that names no data set is a file, and completes its options.
LoadOptions options_for_file(const std::string& path, LoadOptions options);

}  // namespace beliefbench::data
