// What each column of a table holds, and which one is the label.
#include <algorithm>
#include <array>
#include <cmath>
#include <unordered_set>

#include "core/error.hpp"
#include "data/formats/layout.hpp"
#include "data/formats/numbers.hpp"
#include "data/io/encoding.hpp"

namespace beliefbench::data {
namespace {

using Role = Column::Role;

struct Profile {
  std::size_t filled = 0;
  std::size_t numbers = 0;
  std::size_t whole_numbers = 0;
  std::size_t steps_of_one = 0;
  std::size_t distinct = 0;
  std::size_t words = 0;
  double largest = 0;

  [[nodiscard]] bool numeric() const { return numbers > 0 && 2 * numbers >= filled; }
  // Sentences may recur, as one question does with many answers.
  [[nodiscard]] bool prose() const {
    if (numeric() || words < 3 * filled) return false;
    return 2 * distinct > filled || (distinct > 20 && words >= 4 * filled);
  }

  [[nodiscard]] bool classes() const {
    if (filled == 0 || distinct > std::max<std::size_t>(filled < 7 ? 3 : 0, (filled + 1) / 2))
      return false;
    if (numeric() && distinct == filled && largest > 10) return false;
    if (!numeric()) return distinct <= 1000 && !prose();
    // Many classes are numbered without gaps; ages and counts are not.
    return whole_numbers == numbers && (distinct <= 30 || largest <= static_cast<double>(distinct));
  }

  [[nodiscard]] bool row_id() const {
    return filled >= 5 && distinct == filled &&
           (numeric() ? steps_of_one + 1 == filled : filled >= 20);
  }
};

// Scripts without blanks have about one word in two characters, or six bytes.
std::size_t count_words(std::string_view cell) {
  const auto wide = std::ranges::count_if(
      cell, [](char byte) { return static_cast<unsigned char>(byte) >= 0xe3; });
  return 1 + static_cast<std::size_t>(std::ranges::count(cell, ' ') + wide / 2);
}

Profile profile_column(const SampleRows& rows, std::size_t column) {
  Profile profile;
  std::unordered_set<std::string_view> spellings;
  double previous = std::nan("");
  for (const SampleRecord* row : rows) {
    const std::string& cell = row->cells[column];
    if (is_missing(cell)) continue;
    ++profile.filled;
    spellings.insert(cell);
    if (!looks_numeric(cell)) {
      profile.words += count_words(cell);
      continue;
    }
    std::optional<double> value = parse_number(cell);
    if (!value) value = parse_formatted(cell, ',');
    const double number = value.value_or(0.5);
    ++profile.numbers;
    profile.whole_numbers += number == std::floor(number) ? 1 : 0;
    profile.steps_of_one += number == previous + 1 ? 1 : 0;
    profile.largest = std::max(profile.largest, number);
    previous = number;
  }
  profile.distinct = spellings.size();
  if (profile.distinct <= 100) {
    Categories merged;
    for (const std::string_view spelling : spellings) merged.number(spelling);
    profile.distinct = merged.size();
  }
  return profile;
}

class RoleFinder {
 public:
  RoleFinder(const TableSample& sample, const Heading& heading, const LoadOptions& options,
             const Lines& lines)
      : columns_(sample.width), whole_(sample.whole), options_(options), lines_(lines) {
    const SampleRows rows = regular_rows(sample, heading.first_row);
    for (std::size_t i = 0; i < sample.width; ++i) {
      const Profile& profile = profiles_.emplace_back(profile_column(rows, i));
      if (!heading.names.empty()) columns_[i].name = heading.names[i];
      if (profile.filled > 0) {
        columns_[i].role = profile.numeric() ? Role::number : Role::category;
      } else if (columns_[i].name.empty() && (sample.whole || i == 0 || i + 1 == sample.width)) {
        columns_[i].role = Role::empty;
      }
    }
  }

  Columns find() {
    override_roles(columns_, options_, lines_.origin().name);
    std::optional<std::size_t> label = named_label(columns_, options_, lines_);
    if (!label) label = guess_label();
    const Profile& labels = profiles_[*label];
    columns_[*label].numeric_label =
        columns_[*label].role == Role::number && 10 * labels.numbers >= 9 * labels.filled;
    columns_[*label].role = Role::label;
    if (options_.format.empty() || options_.format == "pairs") find_sentences();
    for (const std::size_t i : inputs()) {
      const std::string name = lower_case(columns_[i].name);
      const bool called_id =
          name == "id" || name == "index" || name.ends_with("_id") || name.ends_with(" id");
      if (profiles_[i].row_id() || (called_id && profiles_[i].distinct == profiles_[i].filled)) {
        lines_.note(fmt::format(
            "warning: {} looks like a row id but is used as a feature; --ignore {} leaves it out",
            column_title(columns_, i), i + 1));
      }
    }
    return columns_;
  }

 private:
  [[nodiscard]] std::vector<std::size_t> inputs() const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].role == Role::number || columns_[i].role == Role::category)
        found.push_back(i);
    }
    return found;
  }

  [[nodiscard]] std::string titles(const std::vector<std::size_t>& columns,
                                   std::size_t most) const {
    std::vector<std::string> names;
    names.reserve(columns.size());
    for (const std::size_t i : columns) names.push_back(column_title(columns_, i));
    return brief_list(names, most);
  }

  [[nodiscard]] std::size_t guess_label() const {
    std::vector<std::size_t> candidates = inputs();
    if (candidates.size() < 2) {
      refuse("{}: a table needs a label and at least one more column", lines_.origin().name);
    }
    const std::size_t last = candidates.back();
    // The last may show one class so far: files are often sorted by it.
    std::erase_if(candidates, [&](std::size_t i) {
      return !profiles_[i].classes() || (profiles_[i].distinct < 2 && i != last);
    });
    if (candidates.empty()) {
      refuse(
          "{}: no column looks like classes, so the label cannot be told; choose with --label "
          "among {}",
          lines_.origin().name, titles(inputs(), 12));
    }
    const std::size_t label = candidates.back();
    if (label != last && candidates.size() > 1) {
      refuse("{}: the label cannot be told; choose with --label among {}", lines_.origin().name,
             titles(candidates, 12));
    }
    candidates.pop_back();
    if (whole_ && profiles_[label].distinct < 2 && !candidates.empty() &&
        options_.test_file.empty()) {
      refuse(
          "{}: there is only one class in {}; if that is not the label, choose with --label among "
          "{}",
          lines_.origin().name, column_title(columns_, label), titles(candidates, 12));
    }
    lines_.note(
        fmt::format("the label is {}, the {} column that looks like classes{}",
                    column_title(columns_, label), candidates.empty() ? "only" : "last",
                    candidates.empty() ? "" : "; --label could choose " + titles(candidates, 3)));
    return label;
  }

  [[nodiscard]] bool named_as_sentence(std::size_t column) const {
    static constexpr std::array<std::string_view, 6> stems = {"question", "sentence", "text",
                                                              "string",   "premise",  "hypothesis"};
    const std::string name = lower_case(columns_[column].name);
    return 2 * profiles_[column].distinct > profiles_[column].filled &&
           std::ranges::any_of(stems,
                               [&](auto stem) { return name.find(stem) != std::string::npos; });
  }

  void find_sentences() {
    const bool forced = options_.format == "pairs";
    std::vector<std::size_t> texts = inputs();
    std::erase_if(texts, [&](std::size_t i) {
      return columns_[i].role != Role::category ||
             !(forced || profiles_[i].prose() || named_as_sentence(i));
    });
    if (texts.size() != 2 || (!forced && !options_.categorical.empty())) {
      if (!forced) return;
      refuse("{}: sentence pairs need two columns of text, not {}; see --ignore",
             lines_.origin().name, texts.size());
    }
    for (const std::size_t i : inputs()) columns_[i].role = Role::ignored;
    for (const std::size_t i : texts) columns_[i].role = Role::sentence;
    lines_.note("sentence pairs in " + titles(texts, 2) + "; --format csv would read a table");
  }

  Columns columns_;
  bool whole_;
  std::vector<Profile> profiles_;
  const LoadOptions& options_;
  const Lines& lines_;
};

}  // namespace

Columns find_columns(const TableSample& sample, const Heading& heading, const LoadOptions& options,
                     const Lines& lines) {
  return RoleFinder(sample, heading, options, lines).find();
}

}  // namespace beliefbench::data
