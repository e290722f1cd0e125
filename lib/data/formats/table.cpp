// CSV, TSV and their kin, including Larochelle's .amat and tables of sentence pairs.
#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "data/formats/layout.hpp"
#include "data/io/encoding.hpp"
#include "data/limits.hpp"

namespace beliefbench::data {
namespace {

// From --format, or from a first line such as "sep=;", which Excel obeys. 0 if neither says.
char stated_separator(std::string_view format, std::string_view text) {
  if (format == "tsv") return '\t';
  if (format == "amat") return ' ';
  if (text.starts_with('"')) text.remove_prefix(1);
  return text.size() > 5 && text.starts_with("sep=") && text[4] != '\n' ? text[4] : '\0';
}

class TableParser : public Parser {
 public:
  TableParser(Mapping& mapping, LoadOptions options)
      : mapping_(mapping), options_(std::move(options)) {}

  void begin(Lines& lines) override {
    const TableSample sample = take_sample(lines);
    const Heading heading = find_heading(sample, options_);
    if (heading.first_row >= sample.records.size()) {
      refuse("{}: there are no rows below the heading", lines.origin().name);
    }
    std::string_view skipped;
    while (lines.number() + 1 < sample.records[heading.first_row].line) lines.next(skipped);
    lines.note(fmt::format("a table of {} columns {}, {} a header", sample.width,
                           sample.dialect.describe(), heading.names.empty() ? "without" : "with"));
    if (heading.titles > 0)
      lines.note(fmt::format("title or comment lines, skipped: {}", heading.titles));
    splitter_.emplace(sample.dialect);
    width_ = sample.width;
    if (!encoder_) {
      Columns columns = find_columns(sample, heading, options_, lines);
      const SampleRows rows = regular_rows(sample, heading.first_row);
      const char decimal =
          options_.decimal != 0 ? options_.decimal : find_decimal_mark(columns, rows, lines);
      if (decimal == ',') lines.note("decimal commas");
      encoder_.emplace(std::move(columns), decimal, mapping_, lines);
    }
    match_columns(heading, lines);
  }

  bool read(Lines& lines, RawRows& rows) override {
    while (next_record(lines)) {
      const Cells& cells = splitter_->cells();
      const auto is_empty = [](std::string_view cell) { return cell.empty(); };
      if (std::ranges::all_of(cells, is_empty)) continue;
      if (is_remark(cells[0]) || (cells.size() != width_ && cells[0].starts_with('#'))) {
        ++comments_;
        continue;
      }
      if (encoder_->encode(arrange(cells, lines), lines, rows)) return true;
    }
    return false;
  }

  void finish() override {
    if (comments_ > 0)
      mapping_.notes.push_back(fmt::format("comment lines, skipped: {}", comments_));
    encoder_->finish();
  }

 private:
  [[nodiscard]] TableSample take_sample(const Lines& lines) const {
    const std::string_view text = lines.sample();
    TableSample sample =
        sample_table(text, lines.sample_is_whole(), stated_separator(options_.format, text));
    if (sample.width > limits::columns) {
      refuse("{}: more columns than the limit of {}; use LIBSVM text", lines.origin().name,
             limits::columns);
    }
    if (sample.width < 2) {
      std::string_view rest = text;
      refuse(
          "{}, line 1: {} is not LIBSVM, ARFF, Vowpal Wabbit text, or a table with a label and "
          "more "
          "columns between commas, semicolons, tabs, bars or blanks; see --format",
          lines.origin().name, excerpt(take_until(rest, '\n')));
    }
    return sample;
  }

  // A later file may order its columns in another way, if both have a header.
  void match_columns(const Heading& heading, const Lines& lines) {
    const Columns& columns = encoder_->columns();
    sources_.resize(columns.size());
    std::iota(sources_.begin(), sources_.end(), 0);
    const auto same = [](const std::string& name, const Column& column) {
      return column.name.empty() || lower_case(name) == lower_case(column.name);
    };
    const bool in_order = heading.names.empty() || std::ranges::equal(heading.names, columns, same);
    if (!in_order) find_sources(heading.names);
    needed_ = 0;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      const bool used =
          columns[i].role != Column::Role::ignored && columns[i].role != Column::Role::empty;
      if (used && sources_[i] >= width_) {
        refuse("{}: it lacks {} of the first file", lines.origin().name, column_title(columns, i));
      }
      if (columns[i].role != Column::Role::empty)
        needed_ = std::max(needed_, std::min(width_, sources_[i] + 1));
    }
    if (in_order && width_ > columns.size()) width_ = columns.size();
    if (!in_order) {
      needed_ = width_;
      lines.note("columns matched with the first file's by name");
    }
    rearranged_ = !in_order;
  }

  void find_sources(const std::vector<std::string>& names) {
    TextMap<std::size_t> places;
    for (std::size_t i = 0; i < names.size(); ++i) places.emplace(lower_case(names[i]), i);
    for (std::size_t i = 0; i < sources_.size(); ++i) {
      const std::string& name = encoder_->columns()[i].name;
      const auto found = places.find(lower_case(name));
      if (!name.empty()) sources_[i] = found != places.end() ? found->second : names.size();
    }
  }

  bool next_record(Lines& lines) {
    const std::size_t first_line = lines.number() + 1;
    for (std::string_view line; lines.next(line);) {
      const RecordSplitter::Status status = splitter_->add_line(line);
      if (status == RecordSplitter::Status::complete) return true;
      if (status == RecordSplitter::Status::bad_quote) {
        refuse(
            "{}, line {}: a quote is out of place in {}; close the quoted cell, and double each "
            "quote inside it",
            lines.origin().name, first_line, excerpt(line));
      }
    }
    if (lines.number() < first_line) return false;
    refuse("{}, line {}: a quote opens here and never closes; close it", lines.origin().name,
           first_line);
  }

  // The cells in the encoder's order. Only empty cells at the end may be absent or extra.
  std::span<const std::string_view> arrange(const Cells& cells, const Lines& lines) {
    if (cells.size() == sources_.size() && !rearranged_) return cells;
    const auto extra = std::span(cells).subspan(std::min(width_, cells.size()));
    if (cells.size() < needed_ ||
        std::ranges::any_of(extra, [](auto cell) { return !cell.empty(); })) {
      lines.fail(fmt::format(
          "the row that starts with {} has {} cells where the others have {}; complete it, "
          "or quote cells that contain the separator",
          excerpt(cells[0]), cells.size(), width_));
    }
    arranged_.clear();
    for (const std::size_t source : sources_)
      arranged_.push_back(source < cells.size() ? cells[source] : "");
    return arranged_;
  }

  Mapping& mapping_;
  LoadOptions options_;
  std::optional<RecordSplitter> splitter_;
  std::optional<RowEncoder> encoder_;
  std::size_t width_ = 0;
  std::size_t needed_ = 0;            // Cells that a row must have.
  std::vector<std::size_t> sources_;  // For each of the encoder's columns, its cell in this file.
  bool rearranged_ = false;
  Cells arranged_;
  std::size_t comments_ = 0;
};

}  // namespace

std::unique_ptr<Parser> table_parser(Mapping& mapping, const LoadOptions& options) {
  return std::make_unique<TableParser>(mapping, options);
}

}  // namespace beliefbench::data
