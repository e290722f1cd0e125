// Reading one cell as its column's kind.
#pragma once

#include <vector>

#include "data/features/schema.hpp"
#include "data/formats/times.hpp"

namespace beliefbench::data {

// Before the column's offset is subtracted. Nothing for a cell that is missing or no number.
std::optional<double> read_number(const Column& column, std::string_view cell);
std::optional<Moment> read_time(const Column& column, std::string_view cell);

// Replaces `hashes` with one for each word and each pair of neighbouring words. They are the same
// on every machine, as saved models need.
void hash_words(std::string_view text, std::vector<std::uint64_t>& hashes);

}  // namespace beliefbench::data
