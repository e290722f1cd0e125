// Tells the text formats apart. A broken file should still be taken for what it was meant to be,
// so that its parser can name the fault: hence votes, not strict checks.
#include <algorithm>

#include "core/error.hpp"
#include "data/formats/numbers.hpp"
#include "data/formats/parser.hpp"
#include "data/io/encoding.hpp"

namespace beliefbench::data {
namespace {

using SampleLines = std::vector<std::string_view>;

SampleLines first_lines(std::string_view sample) {
  SampleLines lines;
  while (!sample.empty() && lines.size() < 200) {
    const std::string_view line = trim(take_until(sample, '\n'));
    if (!line.empty() && line[0] != '#' && line[0] != '%') lines.push_back(line.substr(0, 4096));
  }
  return lines;
}

bool has_any(std::string_view text, std::string_view letters) {
  return text.find_first_of(letters) != std::string_view::npos;
}

bool looks_like_libsvm(const SampleLines& lines) {
  std::size_t entries = 0;
  std::size_t others = 0;
  for (std::string_view line : lines) {
    line = take_until(line, '#');
    const bool numeric_label = parse_number(take_word(line)).has_value();
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      const bool pair = std::ranges::count(word, ':') == 1 && !has_any(word, "|;") &&
                        (numeric_label || !has_any(word, ","));
      const std::string_view index = take_until(word, ':');
      ++(pair && (index == "qid" || parse_number(index)) ? entries : others);
    }
  }
  return entries > others;
}

// Unlike a table with '|' between its cells, Vowpal Wabbit has name:value words, a blank before
// the bar but none after it, or several words after a single bar.
bool looks_like_vw(const SampleLines& lines) {
  std::size_t labelled = 0;
  std::size_t typical = 0;
  for (std::string_view line : lines) {
    if (has_any(line, "\"")) continue;
    const auto bars = std::ranges::count(line, '|');
    std::string_view head = take_until(line, '|');
    const bool padded = head.empty() || is_blank(head.back());
    const std::string_view label = take_word(head);
    if (bars == 0 || has_any(head, ",;") || std::ranges::count(label, ',') > 1) continue;
    ++labelled;
    const bool named_space = padded && !line.empty() && !is_blank(line[0]) && !is_digit(line[0]);
    const bool bag = bars == 1 && (padded || has_any(trim(line), " "));
    bool valued = false;
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      const std::string_view name = take_until(word, ':');
      const bool clock_time = parse_number(name) && word.size() == 2 && is_digit(word[0]);
      valued = valued || (!clock_time && !has_any(name, "|") && parse_number(word));
    }
    if (named_space || bag || valued) ++typical;
  }
  return labelled * 2 > lines.size() && typical * 2 > labelled;
}

}  // namespace

std::string_view detect_format(const Lines& lines) {
  const SampleLines sample = first_lines(lines.sample());
  if (sample.empty()) return "table";
  const std::string start = lower_case(sample[0].substr(0, 10));
  if (start.starts_with("@relation") || start.starts_with("@attribute")) return "arff";
  for (const char* markup : {"<!doctype", "<html", "<?xml", "{\"", "[{", "[["}) {
    if (start.starts_with(markup) || start == "{" || start == "[") {
      refuse("{}: this is HTML, XML or JSON, starting {}; save the data as CSV",
             lines.origin().name, excerpt(sample[0]));
    }
  }
  if (looks_like_vw(sample)) return "vw";
  return looks_like_libsvm(sample) ? "libsvm" : "table";
}

}  // namespace beliefbench::data
