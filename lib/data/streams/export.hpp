// Examples as text that other tools read.
#pragma once

#include <cstdint>
#include <functional>
#include <string_view>

#include "data/examples.hpp"

namespace beliefbench::data {

enum class ExportFormat : std::uint8_t { libsvm, vw, csv };

// Hands `write` the text piece by piece. Each number reads back as the same float. Two classes are
// -1 and 1, and more are 1, 2, ..., as LIBSVM and Vowpal Wabbit expect. Only CSV holds real rewards
// and sentence pairs.
void export_examples(const Examples& examples, int classes, ExportFormat format,
                     const std::function<void(std::string_view)>& write);

}  // namespace beliefbench::data
