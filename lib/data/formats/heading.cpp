// Titles, the header and the decimal mark.
#include <algorithm>
#include <array>

#include "core/error.hpp"
#include "data/formats/layout.hpp"
#include "data/formats/numbers.hpp"
#include "data/io/encoding.hpp"

namespace beliefbench::data {
namespace {

// pandas numbers the columns that have no name.
bool counts_columns(const SampleRecord& record, const SampleRows& below) {
  std::size_t next = 0;
  for (const std::string& cell : record.cells) {
    if (cell == std::to_string(next)) {
      ++next;
    } else if (!cell.empty()) {
      return false;
    }
  }
  const auto fractional = [](const std::string& cell) {
    return cell.find('.') != std::string::npos;
  };
  return next >= 6 ||
         (next >= 3 && !below.empty() && std::ranges::any_of(below[0]->cells, fractional));
}

struct Below {
  bool numeric;
  bool recurs;  // Whether the cell above comes again.
};

Below look_below(const std::string& lower_cell, const SampleRows& rows, std::size_t column) {
  std::size_t numbers = 0;
  std::size_t filled = 0;
  bool recurs = false;
  for (const SampleRecord* row : std::span(rows).first(std::min<std::size_t>(rows.size(), 200))) {
    const std::string& other = row->cells[column];
    filled += is_missing(other) ? 0 : 1;
    numbers += looks_numeric(other) ? 1 : 0;
    recurs = recurs || (other.size() == lower_cell.size() && lower_case(other) == lower_cell);
  }
  return {2 * numbers > filled, recurs};
}

// A header's cells stand out from their columns: words above numbers, or values that never recur
// above values that do.
bool is_header(const SampleRecord& record, const SampleRows& below, const LoadOptions& options) {
  if (counts_columns(record, below)) return true;
  std::array<int, 2> numeric_votes{};  // Against and for.
  std::array<int, 2> word_votes{};
  for (std::size_t column = 0; column < record.cells.size(); ++column) {
    const std::string& cell = record.cells[column];
    if (is_missing(cell)) continue;
    const std::string lower = lower_case(cell);
    const auto [numeric, recurs] = look_below(lower, below, column);
    const bool word = !looks_numeric(cell);
    if (lower == "label" || lower == "class" || lower == "target") return true;
    if (word && cell == options.label && !recurs) return true;
    if (numeric) {
      ++numeric_votes[word ? 1 : 0];
    } else {
      ++word_votes[word && !recurs ? 1 : 0];
    }
  }
  if (numeric_votes[0] + numeric_votes[1] > 0) return numeric_votes[1] > numeric_votes[0];
  return word_votes[1] > 3 * word_votes[0];
}

bool fills_the_width(const SampleRecord& record, std::size_t width) {
  // The header may lack a separator that ends each row, or have one too many.
  const std::size_t size = record.cells.size();
  const bool fits =
      size == width || size + 1 == width || (size == width + 1 && record.cells.back().empty());
  return fits && record.filled() > 1 && 2 * record.filled() > width;
}

SampleRecord without_comment_mark(SampleRecord record, char separator) {
  std::string& first = record.cells[0];
  if (first == "#" && separator == ' ') {
    record.cells.erase(record.cells.begin());
  } else if (first.starts_with("# ")) {
    first.erase(0, 2);
  }
  return record;
}

}  // namespace

bool looks_numeric(std::string_view cell) {
  if (parse_number(cell)) return !is_missing(cell);
  return std::ranges::any_of(cell, is_digit) &&
         (parse_formatted(cell, '.') || parse_formatted(cell, ','));
}

SampleRows regular_rows(const TableSample& sample, std::size_t first_row) {
  SampleRows rows;
  for (std::size_t i = first_row; i < sample.records.size(); ++i) {
    const SampleRecord& record = sample.records[i];
    if (record.cells.size() == sample.width && !is_remark(record.cells[0])) rows.push_back(&record);
  }
  return rows;
}

Heading find_heading(const TableSample& sample, const LoadOptions& options) {
  const std::vector<SampleRecord>& records = sample.records;
  std::optional<Heading> heading;
  // Titles may look like a header, so the last of the leading candidates is taken.
  for (std::size_t i = 0; options.header != false && i < std::min<std::size_t>(records.size(), 100);
       ++i) {
    SampleRecord record = without_comment_mark(records[i], sample.dialect.separator);
    if (!fills_the_width(record, sample.width)) {
      if (heading || (!record.cells.empty() && looks_numeric(record.cells[0]))) break;
      continue;
    }
    const SampleRows below = regular_rows(sample, i + 1);
    const bool short_by_one = record.cells.size() + 1 == sample.width;
    // R writes no name above its row names.
    const bool row_names = short_by_one && !below.empty() && !below[0]->cells.back().empty();
    if (row_names) record.cells.insert(record.cells.begin(), "");
    record.cells.resize(sample.width);
    const bool doubtful = short_by_one || records[i].is_comment();
    const bool header = (options.header == true && !heading) || is_header(record, below, options);
    if (header && (!heading || std::ranges::none_of(record.cells, looks_numeric))) {
      heading = Heading{record.cells, i, i + 1};
      if (!doubtful) break;
    } else if (heading || !doubtful) {
      break;
    }
  }
  if (heading) return *heading;
  const auto is_title = [&](const SampleRecord& record) {
    const bool lone_words =
        record.filled() == 1 && !record.cells[0].empty() && !looks_numeric(record.cells[0]);
    const bool marked = std::string_view("#%|/").find(record.cells[0][0]) != std::string_view::npos;
    return lone_words || is_remark(record.cells[0]) ||
           (marked && record.cells.size() != sample.width);
  };
  const auto titles =
      static_cast<std::size_t>(std::ranges::find_if_not(records, is_title) - records.begin());
  return {{}, titles, titles};
}

char find_decimal_mark(const Columns& columns, const SampleRows& rows, const Lines& lines) {
  std::size_t points = 0;
  std::size_t commas = 0;
  std::string doubt;  // About the first number with a comma that could be either mark.
  for (const SampleRecord* row : rows) {
    for (std::size_t column = 0; column < columns.size(); ++column) {
      const std::string& cell = row->cells[column];
      if (columns[column].role != Column::Role::number) continue;
      if (cell.size() > 40 || cell.find_first_of(".,") == std::string::npos) continue;
      const bool with_point = parse_formatted(cell, '.').has_value();
      const bool with_comma = parse_formatted(cell, ',').has_value();
      if (with_point != with_comma) ++(with_point ? points : commas);
      if (with_point && with_comma && doubt.empty() && cell.find(',') != std::string::npos) {
        doubt = fmt::format("line {}, column {}: {}", row->line, column + 1, excerpt(cell));
      }
    }
  }
  if (points + commas == 0 && !doubt.empty()) {
    refuse(
        "{}, {} could have a decimal comma or a thousands separator; choose with --decimal comma "
        "or --decimal point",
        lines.origin().name, doubt);
  }
  return commas > points ? ',' : '.';
}

}  // namespace beliefbench::data
