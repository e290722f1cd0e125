// Text encodings. Everything above this sees UTF-8.
#pragma once

#include <string>
#include <string_view>

#include "data/io/input.hpp"

namespace beliefbench::data {

// Drops a byte-order mark, and converts UTF-16 and UTF-32.
Input narrow(Input input, Notes& notes);

// How many leading bytes are valid UTF-8.
std::size_t valid_utf8(std::string_view text);
std::string from_windows_1252(std::string_view text);

// Removes the first character of valid, non-empty UTF-8 and returns it.
char32_t take_character(std::string_view& text);
// In any script, whatever the user's locale.
bool is_letter_or_digit(char32_t character);
bool is_space(char32_t character);
std::string lower_case(std::string_view text);

}  // namespace beliefbench::data
