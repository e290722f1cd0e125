#pragma once

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace beliefbench::data {

// The guesses and decisions made while reading. A warning is one that changes a result's meaning.
struct Notes {
  std::vector<std::string> plain;
  std::vector<std::string> warnings;

  void add(std::string text) { plain.push_back(std::move(text)); }
  void warn(std::string text) { warnings.push_back(std::move(text)); }
};

// A user's text for a message: in quotes, shortened, and with control characters spelled out.
std::string excerpt(std::string_view text, std::size_t most_bytes = 60);

// The first few items, joined for a note: "a, b, c and 7 more".
std::string brief_list(std::span<const std::string> items, std::size_t most = 12);

}  // namespace beliefbench::data
