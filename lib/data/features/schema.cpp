#include "data/features/schema.hpp"

#include <algorithm>
#include <array>

#include "core/archive.hpp"
#include "core/text.hpp"
#include "data/formats/numbers.hpp"
#include "data/io/unicode.hpp"

namespace beliefbench::data {

const char* name_of(Kind kind) {
  static constexpr std::array names = {"number", "category", "text",    "time", "id",
                                       "label",  "sentence", "ignored", "empty"};
  return names.at(static_cast<std::size_t>(kind));
}

std::size_t Column::fixed_features() const {
  if (kind == Kind::number) return flags_missing ? 2 : 1;
  if (kind == Kind::time) return (has_date ? 3 : 0) + (has_clock ? 2 : 0);
  return kind == Kind::text ? buckets : 0;
}

void Column::transfer(Archive& archive) {
  bool pooled = frequent.has_value();
  archive(name, kind, decimal, unit, duration, flags_missing, offset, declared, numeric_label,
          most_values, pooled, buckets, date_order, has_date, has_clock);
  if (pooled && !frequent) frequent.emplace();
  if (pooled) archive(*frequent);
  Archive::require(kind <= Kind::empty && kind != Kind::sentence &&
                   (kind != Kind::text || buckets > 0) && fits_float(offset));
}

std::string Schema::title(std::size_t column) const {
  const std::string& name = columns[column].name;
  return fmt::format("column {}{}", column + 1, name.empty() ? "" : " (" + excerpt(name) + ")");
}

std::string Schema::titles(const std::vector<std::size_t>& chosen, std::size_t most) const {
  Names all;
  for (const std::size_t i : chosen) all.push_back(title(i));
  return brief_list(all, most);
}

Names Schema::names() const {
  Names all;
  for (const Column& column : columns) all.push_back(column.name);
  return all;
}

std::vector<std::size_t> Schema::called(std::initializer_list<std::string_view> lower_names) const {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (std::ranges::count(lower_names, lower_case(composed(columns[i].name))) > 0)
      found.push_back(i);
  }
  return found;
}

std::size_t Schema::find(const std::string& wanted, const char* option,
                         const std::string& file) const {
  std::vector<std::size_t> found;
  if (!wanted.empty()) found = called({lower_case(composed(wanted))});
  const auto differs = [&](std::size_t i) { return columns[i].name != wanted; };
  if (found.size() > 1 && !std::ranges::all_of(found, differs)) std::erase_if(found, differs);
  if (found.size() == 1) return found[0];
  if (found.size() > 1)
    refuse("{}: several columns are called {}; give {} a number", file, excerpt(wanted), option);
  if (!wanted.empty() && wanted.size() < 10 && std::ranges::all_of(wanted, is_digit)) {
    const std::size_t number = std::stoul(wanted);
    if (number >= 1 && number <= columns.size()) return number - 1;
  }
  Names known;
  for (const Column& column : columns) {
    const std::string shown = excerpt(column.name);
    if (!column.name.empty() && known.size() < 50)
      known.push_back(shown.substr(1, shown.size() - 2));
  }
  refuse("{}: {} {} is neither a column's name nor a number from 1 to {}; {}", file, option,
         excerpt(wanted), columns.size(),
         known.empty() ? "there is no header" : suggest(wanted, known));
}

void Schema::transfer(Archive& archive) {
  archive(columns, label);
  Archive::require(label < columns.size());
}

}  // namespace beliefbench::data
