// A table's columns, and how their cells become examples. Shared by CSV and ARFF.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "data/formats/parser.hpp"
#include "data/formats/records.hpp"

namespace beliefbench::data {

struct Column {
  enum class Role : std::uint8_t { number, category, sentence, label, ignored, empty };

  std::string name;  // Empty without a header.
  Role role = Role::number;
  bool numeric_label = false;  // Whether a word would be a stray one, not a class.
};

using Columns = std::vector<Column>;

// "column 3 ('age')"
std::string column_title(const Columns& columns, std::size_t column);
// The column that an option's value names or numbers. Throws InputError.
std::size_t find_column(const Columns& columns, const std::string& wanted, const char* option,
                        const std::string& file);
// Applies --ignore and --categorical.
void override_roles(Columns& columns, const LoadOptions& options, const std::string& file);
// --label's column, else the one called label, class, target or y. Adds the note.
std::optional<std::size_t> named_label(const Columns& columns, const LoadOptions& options,
                                       const Lines& lines);

class RowEncoder {
 public:
  // Exactly one column is the label.
  RowEncoder(Columns columns, char decimal, Mapping& mapping, const Lines& lines);

  // One cell for each column. False if the row has no label and was skipped.
  bool encode(std::span<const std::string_view> cells, const Lines& lines, RawRows& rows) {
    return encode(cells, all_columns_, lines, rows);
  }
  // For sparse rows: the columns that are not `visited` must be numbers that are 0.
  bool encode(std::span<const std::string_view> cells, std::span<const std::size_t> visited,
              const Lines& lines, RawRows& rows);
  // Adds the notes on encoded columns, missing cells and skipped rows.
  void finish();

  [[nodiscard]] const Columns& columns() const { return columns_; }

 private:
  struct State {
    Categories categories;
    std::vector<std::uint32_t> features;  // One for a number; else one for each category.
    std::size_t missing = 0;
    std::string formatted;  // The first number that was not written plainly.
  };

  void check_new_class(std::span<const std::string_view> cells, const Lines& lines) const;
  float number(std::size_t column, std::string_view cell, const Lines& lines);
  std::uint32_t category(std::size_t column, std::string_view cell, const Lines& lines);
  [[noreturn]] void fail(std::size_t column, std::string_view cell, const std::string& problem,
                         const Lines& lines) const;

  Columns columns_;
  std::vector<State> states_;
  std::vector<std::size_t> all_columns_;
  char decimal_;
  Mapping& mapping_;
  std::size_t label_ = 0;
  std::size_t unlabelled_ = 0;
  RowBuilder row_;
};

}  // namespace beliefbench::data
