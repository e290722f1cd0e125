// Weka's ARFF. Its quoting (either quote, backslash escapes) is not CSV's, so it is split here.
#include <algorithm>
#include <charconv>
#include <deque>
#include <set>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/formats/columns.hpp"
#include "data/formats/numbers.hpp"
#include "data/io/encoding.hpp"
#include "data/limits.hpp"

namespace beliefbench::data {
namespace {

// Reads the values of one line.
class ArffScanner {
 public:
  ArffScanner(std::string_view line, const Lines& lines) : rest_(trim(line)), lines_(lines) {}

  [[nodiscard]] bool at_end() const { return rest_.empty() || rest_[0] == '%'; }

  bool take(char mark) {
    if (!rest_.starts_with(mark)) return false;
    rest_ = trim(rest_.substr(1));
    return true;
  }

  // A quoted value, or the text up to one of `stops`. Valid while this scanner is.
  std::string_view value(std::string_view stops) {
    if (rest_.starts_with('\'') || rest_.starts_with('"')) return quoted();
    const std::string_view text = rest_.substr(0, rest_.find_first_of(stops));
    rest_ = trim(rest_.substr(text.size()));
    return trim(text);
  }

  void expect(bool met, const char* what) const {
    if (!met) lines_.fail(rest_, fmt::format("stands where {} should; correct it", what));
  }

 private:
  std::string_view quoted() {
    std::string& text = unquoted_.emplace_back();
    for (std::size_t i = 1; i < rest_.size(); ++i) {
      if (rest_[i] == rest_[0]) {
        rest_ = trim(rest_.substr(i + 1));
        return text;
      }
      if (rest_[i] == '\\' && i + 1 < rest_.size()) ++i;
      text += rest_[i];
    }
    lines_.fail(rest_, "opens a quote that never closes; close it");
  }

  std::string_view rest_;
  const Lines& lines_;
  std::deque<std::string> unquoted_;
};

struct Attribute {
  Column column;
  std::set<std::string, std::less<>> declared;  // Empty unless it is nominal.
  std::string absent = "0";                     // What a sparse row leaves out.
};

Attribute read_attribute(ArffScanner& scanner, const Lines& lines) {
  Attribute attribute;
  attribute.column = {std::string(scanner.value(" \t{")), Column::Role::category};
  if (scanner.take('{')) {
    do {
      const std::string_view value = scanner.value(",}");
      if (attribute.declared.empty()) attribute.absent = value;
      attribute.declared.emplace(value);
    } while (scanner.take(','));
    scanner.expect(scanner.take('}'), "a comma or '}'");
    return attribute;
  }
  const std::string_view type = scanner.value(" \t%");
  const std::string lower = lower_case(type);
  if (lower == "numeric" || lower == "real" || lower == "integer") {
    attribute.column.role = Column::Role::number;
  } else if (lower != "string" && lower != "date") {
    lines.fail(type, "is not a type that can be read; use numeric, string, date or {values}");
  }
  return attribute;
}

class ArffParser : public Parser {
 public:
  ArffParser(Mapping& mapping, LoadOptions options)
      : mapping_(mapping), options_(std::move(options)) {}

  void begin(Lines& lines) override {
    read_header(lines);
    lines.note(fmt::format("ARFF with {} attributes", attributes_.size()));
    Columns columns;
    for (const Attribute& attribute : attributes_) columns.push_back(attribute.column);
    if (encoder_) {
      if (std::ranges::equal(columns, encoder_->columns(), {}, &Column::name, &Column::name))
        return;
      lines.fail("the attributes above differ from the first file's; declare the same ones");
    }
    override_roles(columns, options_, lines.origin().name);
    const std::optional<std::size_t> named = named_label(columns, options_, lines);
    std::size_t label = named.value_or(columns.size() - 1);
    while (label > 0 && columns[label].role == Column::Role::ignored) --label;
    if (!named) lines.note("the label is " + column_title(columns, label) + ", the last attribute");
    columns[label].role = Column::Role::label;
    encoder_.emplace(std::move(columns), '.', mapping_, lines);
  }

  bool read(Lines& lines, RawRows& rows) override {
    for (std::string_view line; lines.next(line);) {
      ArffScanner scanner(line, lines);
      if (scanner.at_end()) continue;
      reset_cells();
      scanner.take('{') ? read_sparse(scanner, lines) : read_dense(scanner, lines);
      scanner.expect(scanner.at_end(), "the end of the row");
      check_declared(lines);
      if (encoder_->encode(cells_, visited_, lines, rows)) return true;
    }
    return false;
  }

  void finish() override { encoder_->finish(); }

 private:
  void read_header(Lines& lines) {
    attributes_.clear();
    cells_.clear();
    for (std::string_view line; lines.next(line);) {
      ArffScanner scanner(line, lines);
      if (scanner.at_end()) continue;
      const std::string_view word = scanner.value(" \t%");
      const std::string keyword = lower_case(word);
      if (keyword == "@data" && attributes_.size() >= 2) return;
      if (keyword == "@data") lines.fail("@data needs at least two attributes above it");
      if (keyword == "@attribute") {
        if (attributes_.size() == limits::columns) {
          lines.fail(fmt::format("more attributes than the limit of {}", limits::columns));
        }
        attributes_.push_back(read_attribute(scanner, lines));
      } else if (keyword != "@relation") {
        lines.fail(word, "stands where @relation, @attribute or @data should; correct it");
      }
    }
    lines.fail("the header ends without @data: is the file cut off?");
  }

  // To the values of an empty sparse row, in time that does not grow with the numeric attributes.
  void reset_cells() {
    if (cells_.empty()) {
      for (const Attribute& attribute : attributes_) cells_.emplace_back(attribute.absent);
      visited_.clear();
      for (std::size_t i = 0; i < cells_.size(); ++i) {
        if (!is_plain_number(i)) visited_.push_back(i);
      }
      always_visited_ = visited_.size();
    }
    for (const std::size_t i : visited_) cells_[i] = attributes_[i].absent;
    visited_.resize(always_visited_);
  }

  [[nodiscard]] bool is_plain_number(std::size_t column) const {
    return encoder_->columns()[column].role == Column::Role::number &&
           attributes_[column].declared.empty();
  }

  void set_cell(std::size_t column, std::string_view value) {
    cells_[column] = value;
    if (is_plain_number(column)) visited_.push_back(column);
  }

  void read_dense(ArffScanner& scanner, const Lines& lines) {
    std::size_t count = 0;
    do {
      const std::string_view value = scanner.value(",\t%");
      if (count < cells_.size()) set_cell(count, value);
      ++count;
    } while (scanner.take(',') || !scanner.at_end());
    if (count != cells_.size()) {
      lines.fail(
          fmt::format("the row that starts with {} has {} values for {} attributes; correct it",
                      excerpt(cells_[0]), count, cells_.size()));
    }
  }

  void read_sparse(ArffScanner& scanner, const Lines& lines) {
    if (scanner.take('}')) return;
    do {
      const std::string_view text = scanner.value(" \t,}");
      std::size_t index = cells_.size();
      if (std::ranges::all_of(text, is_digit))
        std::from_chars(text.data(), text.data() + text.size(), index);
      if (index >= cells_.size()) {
        lines.fail(text, fmt::format("is not an attribute's index, 0 to {}; correct it",
                                     cells_.size() - 1));
      }
      if (cells_[index].data() != attributes_[index].absent.data())
        lines.fail(text, "repeats an index; keep one value");
      set_cell(index, scanner.value(",}"));
    } while (scanner.take(','));
    scanner.expect(scanner.take('}'), "a comma or '}'");
  }

  void check_declared(const Lines& lines) const {
    for (const std::size_t i : visited_) {
      const auto& declared = attributes_[i].declared;
      if (declared.empty() || cells_[i] == "?" || declared.contains(cells_[i])) continue;
      const std::vector<std::string> values(declared.begin(), declared.end());
      refuse(
          "{}, line {}, {}: {} is not among the declared values {{{}}}; correct it or declare it",
          lines.origin().name, lines.number(), column_title(encoder_->columns(), i),
          excerpt(cells_[i]), brief_list(values));
    }
  }

  Mapping& mapping_;
  LoadOptions options_;
  std::vector<Attribute> attributes_;
  std::optional<RowEncoder> encoder_;
  Cells cells_;
  std::vector<std::size_t> visited_;  // The columns that are not plain numbers, then those set.
  std::size_t always_visited_ = 0;
};

}  // namespace

std::unique_ptr<Parser> arff_parser(Mapping& mapping, const LoadOptions& options) {
  return std::make_unique<ArffParser>(mapping, options);
}

}  // namespace beliefbench::data
