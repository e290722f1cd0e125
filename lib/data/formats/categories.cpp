#include "data/formats/categories.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <tuple>

#include "data/formats/numbers.hpp"
#include "data/io/encoding.hpp"
#include "data/io/lines.hpp"

namespace beliefbench::data {

bool is_missing(std::string_view cell) {
  static constexpr std::array<std::string_view, 9> marks = {"",    "?",    "na",   "n/a", "#n/a",
                                                            "nan", "null", "<na>", "\\n"};
  if (cell.size() > 4 || (!cell.empty() && is_digit(cell[0]))) return false;
  return std::ranges::find(marks, lower_case(cell)) != marks.end();
}

std::string Categories::key(std::string_view spelling) {
  std::optional<double> value = parse_number(spelling);
  if (!value && spelling.find(',') != std::string_view::npos)
    value = parse_formatted(spelling, ',');
  // Longer integers are identifiers that a double would merge.
  if (value && std::abs(*value) < 1e15) return fmt::format("{}", *value + 0.0);
  if (spelling.size() > 1 && spelling.ends_with('.')) spelling.remove_suffix(1);
  std::string key = lower_case(spelling);
  constexpr std::string_view unbreakable_space = "\u00a0";
  for (std::size_t at = 0; (at = key.find(unbreakable_space, at)) != std::string::npos;)
    key.replace(at, unbreakable_space.size(), " ");
  return std::string(trim(key));
}

std::uint32_t Categories::number(std::string_view spelling) {
  if (const auto known = by_spelling_.find(spelling); known != by_spelling_.end())
    return known->second;
  const auto [entry, fresh] =
      by_key_.try_emplace(key(spelling), static_cast<std::uint32_t>(size()));
  if (fresh) names_.emplace_back(spelling);
  if (!fresh && merges_.size() < 5) {
    merges_.push_back(excerpt(spelling) + " as " + excerpt(names_[entry->second]));
  }
  by_spelling_.emplace(spelling, entry->second);
  return entry->second;
}

std::vector<int> Categories::ranks() const {
  std::vector<std::tuple<double, std::string, std::size_t>> order;
  for (const auto& [text, number] : by_key_) {
    const std::optional<double> value = parse_number(text);
    const bool numeric = value && std::isfinite(*value);
    order.emplace_back(numeric ? *value : std::numeric_limits<double>::infinity(), text, number);
  }
  std::ranges::sort(order);
  std::vector<int> ranks(order.size());
  for (std::size_t i = 0; i < order.size(); ++i) ranks[std::get<2>(order[i])] = static_cast<int>(i);
  return ranks;
}

}  // namespace beliefbench::data
