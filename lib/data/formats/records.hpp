// Splitting a table's text into records and cells.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace beliefbench::data {

using Cells = std::vector<std::string_view>;

// Whether a line that starts so is a comment even if it splits like a row. "#ff0000" may be data.
inline bool is_remark(std::string_view first_cell) {
  return first_cell == "#" || first_cell.starts_with("# ");
}

struct Dialect {
  char separator = ',';  // ' ' stands for any run of blanks.
  bool quotes = true;    // Whether '"' encloses a cell, or is a character like any other.

  [[nodiscard]] std::string describe() const;
};

// Lines with a quoted cell go through libcsv; the others are cut directly, several times faster.
class RecordSplitter {
 public:
  enum class Status : std::uint8_t { complete, open_quote, bad_quote };

  explicit RecordSplitter(Dialect dialect);

  // After open_quote, the record goes on in the next line.
  Status add_line(std::string_view line);
  // Of a complete record, trimmed. Valid until the next line, and while this one is.
  [[nodiscard]] const Cells& cells() const { return cells_; }

 private:
  bool cut(std::string_view line);
  Status add_quoted(std::string_view line);

  Dialect dialect_;
  std::unique_ptr<csv_parser, void (*)(csv_parser*)> parser_;
  std::vector<std::string> unquoted_;
  Cells cells_;
  bool open_ = false;
};

struct SampleRecord {
  std::size_t line = 0;  // Where it starts, from 1.
  std::vector<std::string> cells;

  [[nodiscard]] std::size_t filled() const;
  [[nodiscard]] bool is_comment() const { return cells[0].starts_with('#'); }
};

// The records at the start of a table, without blank ones.
struct TableSample {
  Dialect dialect;
  std::vector<SampleRecord> records;
  std::size_t width = 0;  // The most common number of cells.
  std::size_t bad_quotes = 0;
  bool whole = false;  // Whether this is all of the file.
};

// Finds the dialect, or only the quoting if `separator` is not 0.
TableSample sample_table(std::string_view text, bool whole, char separator);

}  // namespace beliefbench::data
