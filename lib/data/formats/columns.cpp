#include "data/formats/columns.hpp"

#include <algorithm>
#include <limits>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/formats/numbers.hpp"
#include "data/io/encoding.hpp"

namespace beliefbench::data {
namespace {

std::vector<std::size_t> columns_called(const Columns& columns,
                                        std::initializer_list<std::string_view> lower_names) {
  std::vector<std::size_t> found;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (std::ranges::count(lower_names, lower_case(columns[i].name)) > 0) found.push_back(i);
  }
  return found;
}

}  // namespace

std::string column_title(const Columns& columns, std::size_t column) {
  const std::string& name = columns[column].name;
  return fmt::format("column {}{}", column + 1, name.empty() ? "" : " (" + excerpt(name) + ")");
}

std::size_t find_column(const Columns& columns, const std::string& wanted, const char* option,
                        const std::string& file) {
  std::vector<std::size_t> found;
  if (!wanted.empty()) found = columns_called(columns, {lower_case(wanted)});
  if (found.size() > 1) std::erase_if(found, [&](auto i) { return columns[i].name != wanted; });
  if (found.size() == 1) return found[0];
  if (found.size() > 1) {
    refuse("{}: several columns are called {}; give {} a number", file, excerpt(wanted), option);
  }
  if (!wanted.empty() && wanted.size() < 10 && std::ranges::all_of(wanted, is_digit)) {
    const std::size_t number = std::stoul(wanted);
    if (number >= 1 && number <= columns.size()) return number - 1;
  }
  std::vector<std::string> names;
  for (const Column& column : columns) {
    if (!column.name.empty() && names.size() < 50) names.push_back(column.name);
  }
  refuse("{}: {} {} is neither a column's name nor a number from 1 to {}; {}", file, option,
         excerpt(wanted), columns.size(),
         names.empty() ? "there is no header" : suggest(wanted, names));
}

void override_roles(Columns& columns, const LoadOptions& options, const std::string& file) {
  for (const std::string& name : options.categorical) {
    columns[find_column(columns, name, "--categorical", file)].role = Column::Role::category;
  }
  for (const std::string& name : options.ignore) {
    columns[find_column(columns, name, "--ignore", file)].role = Column::Role::ignored;
  }
}

std::optional<std::size_t> named_label(const Columns& columns, const LoadOptions& options,
                                       const Lines& lines) {
  const std::string& file = lines.origin().name;
  const auto is_ignored = [&](std::size_t i) { return columns[i].role == Column::Role::ignored; };
  if (!options.label.empty()) {
    const std::size_t column = find_column(columns, options.label, "--label", file);
    if (is_ignored(column)) refuse("{}: --label and --ignore name the same column", file);
    lines.note("the label is " + column_title(columns, column));
    return column;
  }
  std::vector<std::size_t> found = columns_called(columns, {"label", "class", "target"});
  std::erase_if(found, is_ignored);
  // Beside one of those, y is a coordinate.
  if (found.empty()) found = columns_called(columns, {"y"});
  std::erase_if(found, is_ignored);
  if (found.empty()) return std::nullopt;
  if (found.size() > 1) {
    refuse("{}: the label could be {} or {}; choose with --label", file,
           column_title(columns, found[0]), column_title(columns, found[1]));
  }
  lines.note("the label is " + column_title(columns, found[0]) + ", by its name");
  return found[0];
}

RowEncoder::RowEncoder(Columns columns, char decimal, Mapping& mapping, const Lines& lines)
    : columns_(std::move(columns)), states_(columns_.size()), decimal_(decimal), mapping_(mapping) {
  std::vector<std::string> ignored;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const Column::Role role = columns_[i].role;
    if (role == Column::Role::number) states_[i].features = {mapping.add_feature(lines)};
    all_columns_.push_back(i);
    if (role == Column::Role::label) label_ = i;
    if (role == Column::Role::sentence) mapping.sentence_pairs = true;
    if (role == Column::Role::ignored) ignored.push_back(column_title(columns_, i));
    if (role == Column::Role::empty)
      ignored.push_back(column_title(columns_, i) + ", which is empty");
  }
  if (!ignored.empty()) lines.note("not used: " + brief_list(ignored));
}

bool RowEncoder::encode(std::span<const std::string_view> cells,
                        std::span<const std::size_t> visited, const Lines& lines, RawRows& rows) {
  if (is_missing(cells[label_])) {
    ++unlabelled_;
    return false;
  }
  const std::size_t known_classes = mapping_.classes.size();
  rows.labels.push_back(mapping_.class_of(cells[label_], lines));
  if (mapping_.classes.size() > known_classes) check_new_class(cells, lines);
  if (mapping_.sentence_pairs) rows.pairs.emplace_back();
  std::size_t sentences = 0;
  for (const std::size_t i : visited) {
    const std::string_view cell = cells[i];
    const Column::Role role = columns_[i].role;
    if (role == Column::Role::number) {
      if (cell != "0") row_.add(states_[i].features[0], number(i, cell, lines));
    } else if (role == Column::Role::category) {
      row_.add(category(i, cell, lines), 1);
    } else if (role == Column::Role::sentence) {
      rows.pairs.back()[sentences++] = mapping_.lexicon.tokenise(cell);
    } else if (role == Column::Role::empty && !is_missing(cell)) {
      fail(i, cell, "stands in a column that was empty so far; remove it or use --ignore", lines);
    }
  }
  row_.sort();
  if (!mapping_.sentence_pairs) row_.append_to(rows.features);
  return true;
}

// A spreadsheet's row of totals or units would otherwise pass for a class of its own.
void RowEncoder::check_new_class(std::span<const std::string_view> cells,
                                 const Lines& lines) const {
  const std::string_view label = cells[label_];
  if (label == columns_[label_].name && cells[0] == columns_[0].name &&
      cells.back() == columns_.back().name && !parse_number(label)) {
    fail(label_, label, "repeats the header; remove the line", lines);
  }
  const bool number = parse_number(Categories::key(label)).has_value();
  if (columns_[label_].numeric_label && !number) {
    fail(
        label_, label,
        fmt::format("is not a number, unlike the other labels; correct it, or use --categorical {}",
                    label_ + 1),
        lines);
  }
  const std::string first = lower_case(cells[0]);
  if (label_ > 0 && number && mapping_.classes.size() > 2 &&
      (first == "total" || first == "grand total" || first == "sum")) {
    fail(0, cells[0], "starts a row of totals; remove the row", lines);
  }
}

float RowEncoder::number(std::size_t column, std::string_view cell, const Lines& lines) {
  if (decimal_ == '.' || cell.find('.') == std::string_view::npos) {
    if (const std::optional<float> plain = parse_float(cell)) return *plain;
  }
  State& state = states_[column];
  if (is_missing(cell)) {
    ++state.missing;
    return std::numeric_limits<float>::quiet_NaN();
  }
  const std::optional<double> value = parse_formatted(cell, decimal_);
  if (value && fits_float(*value)) {
    if (state.formatted.empty()) state.formatted = fmt::format("{} as {}", excerpt(cell), *value);
    return static_cast<float>(*value);
  }
  const std::optional<double> otherwise = parse_formatted(cell, decimal_ == '.' ? ',' : '.');
  if (!value && otherwise) {
    fail(column, cell,
         fmt::format("does not use '{}' as its decimal mark, as the file does so far; "
                     "correct it, or see --decimal",
                     decimal_),
         lines);
  }
  if (value || parse_number(cell)) fail(column, cell, float_problem("inf"), lines);
  if (lines.number() == 1)
    fail(column, cell,
         "is not a number; correct it, or if this line is a header, use --header true", lines);
  fail(column, cell,
       fmt::format("is not a number, unlike the rest of its column; correct it, leave it empty, or "
                   "use --categorical {0} or --ignore {0}",
                   column + 1),
       lines);
}

std::uint32_t RowEncoder::category(std::size_t column, std::string_view cell, const Lines& lines) {
  State& state = states_[column];
  if (is_missing(cell)) {
    ++state.missing;
    cell = "?";
  }
  const std::uint32_t number = state.categories.number(cell);
  if (number == state.features.size()) state.features.push_back(mapping_.add_feature(lines));
  return state.features[number];
}

void RowEncoder::fail(std::size_t column, std::string_view cell, const std::string& problem,
                      const Lines& lines) const {
  refuse("{}, line {}, {}: {} {}", lines.origin().name, lines.number(),
         column_title(columns_, column), excerpt(cell), problem);
}

void RowEncoder::finish() {
  std::vector<std::string> encoded;
  std::vector<std::string> missing;
  std::vector<std::string> respelled;
  std::size_t missing_cells = 0;
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    const State& state = states_[i];
    const auto in_column = [&](const auto& what) {
      return fmt::format("{} in {}", what, column_title(columns_, i));
    };
    if (state.categories.size() > 0)
      encoded.push_back(in_column(fmt::format("{} values", state.categories.size())));
    if (state.missing > 0) missing.push_back(in_column(state.missing));
    if (!state.formatted.empty()) respelled.push_back(in_column(state.formatted));
    for (const std::string& merge : state.categories.merges())
      respelled.push_back(in_column(merge));
    missing_cells += state.missing;
  }
  Notes& notes = mapping_.notes;
  if (!encoded.empty()) notes.push_back("one-hot encoded: " + brief_list(encoded, 30));
  if (!respelled.empty()) notes.push_back("read " + brief_list(respelled, 4));
  if (!missing.empty()) {
    notes.push_back(
        fmt::format("missing cells, imputed as the median or as a category of their own: {} ({})",
                    missing_cells, brief_list(missing)));
  }
  if (unlabelled_ > 0)
    notes.push_back(fmt::format("rows without a label, skipped: {}", unlabelled_));
}

}  // namespace beliefbench::data
