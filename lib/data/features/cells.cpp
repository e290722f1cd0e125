#include "data/features/cells.hpp"

#include <cmath>

#include "data/formats/numbers.hpp"
#include "data/formats/words.hpp"
#include "data/io/unicode.hpp"

namespace beliefbench::data {
namespace {

// FNV-1a, continued from `hash`.
std::uint64_t hash_text(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001b3;
  return hash;
}

// FNV's low bits depend only on the low bits of each byte, so the high half is folded in.
std::uint64_t folded(std::uint64_t hash) { return hash ^ (hash >> 32U); }

}  // namespace

std::optional<double> read_number(const Column& column, std::string_view cell) {
  if (const auto seconds = column.duration ? parse_duration(cell) : std::nullopt) return seconds;
  if (const auto quantity = column.unit.empty() ? std::nullopt : split_unit(cell);
      quantity && quantity->unit == column.unit)
    cell = quantity->number;
  if (column.decimal == '.' || cell.find('.') == std::string_view::npos) {
    if (const auto plain = parse_number(cell)) return std::isnan(*plain) ? std::nullopt : plain;
  }
  return parse_formatted(cell, column.decimal);
}

std::optional<Moment> read_time(const Column& column, std::string_view cell) {
  if (const std::optional<double> number = parse_number(cell)) return time_of_number(*number);
  return parse_time(cell, column.date_order);
}

void hash_words(std::string_view text, std::vector<std::uint64_t>& hashes) {
  hashes.clear();
  const std::string lower = lower_case(composed(text));
  std::string_view rest = lower;
  std::optional<std::uint64_t> previous;
  for (std::string_view word = take_token(rest); !word.empty(); word = take_token(rest)) {
    if (word.size() == 1 && !is_letter_or_digit(static_cast<char32_t>(word[0]))) continue;
    const std::uint64_t hash = hash_text(word);
    hashes.push_back(folded(hash));
    if (previous) hashes.push_back(folded(hash_text(word, hash_text(" ", *previous))));
    previous = hash;
  }
}

}  // namespace beliefbench::data
