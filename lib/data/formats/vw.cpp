// Vowpal Wabbit text: "label [importance [base]] ['tag]|namespace[:scale] name[:value] ... |...".
// Names are numbered, not hashed, so nothing collides.
#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "data/formats/mapping.hpp"
#include "data/formats/numbers.hpp"

namespace beliefbench::data {
namespace {

class VwRows : public RowSource {
 public:
  VwRows(Lines lines, Mapping& mapping) : lines_(std::move(lines)), mapping_(mapping) {
    lines_.note("Vowpal Wabbit text");
  }

  bool read(RawRows& rows) override {
    for (std::string_view line; lines_.next(line);) {
      if (trim(line).empty() || line[0] == '#') continue;
      if (line.find('|') == std::string_view::npos) {
        lines_.fail(line, "has no '|' before its features; correct it, or see --format");
      }
      const std::string_view label = label_of(take_until(line, '|'));
      if (label.empty() && !mapping_.labels_optional) {
        ++unlabelled_;
        ++mapping_.unlabelled;
        continue;
      }
      rows.labels.push_back(mapping_.class_of(label, lines_));
      while (!line.empty()) read_namespace(take_until(line, '|'));
      repeats_ += row_.sort() ? 1 : 0;
      row_.append_to(rows.features);
      return true;
    }
    return false;
  }

  void finish() override {
    const auto note = [&](const char* what, std::size_t rows) {
      if (rows > 0) mapping_.notes.add(fmt::format("{}: {}", what, rows));
    };
    note("rows without a label, skipped", unlabelled_);
    note("rows whose importance or base is ignored", weighted_);
    note("rows that repeat a feature, whose values are added", repeats_);
    warn_of_mixed_values();
  }

 private:
  std::string_view label_of(std::string_view head) {
    const bool touches_bar = !head.empty() && !is_blank(head.back());
    std::vector<std::string_view>& words = head_words_;
    words.clear();
    for (auto word = take_word(head); !word.empty(); word = take_word(head)) words.push_back(word);
    // The last word is a tag if it starts with a quote or touches the bar. People write "1|a b"
    // for a label, though.
    if (!words.empty() && (words.back()[0] == '\'' ||
                           (touches_bar && (words.size() > 1 || !parse_number(words[0]))))) {
      words.pop_back();
    }
    if (words.empty()) return {};
    if (words[0] == "shared" || words[0] == "ccb" || words[0] == "slates") {
      lines_.fail(words[0],
                  "starts a multi-line example, which is not supported; write one line "
                  "for each example, with its class");
    }
    if (words[0].find_first_of(":,") != std::string_view::npos) {
      lines_.fail(words[0],
                  "is a bandit, cost-sensitive, multi-line or multi-label label; give "
                  "each row one class");
    }
    for (std::size_t i = 1; i < words.size(); ++i) {
      if (!parse_float(words[i])) lines_.fail(words[i], "is no importance; start a tag with '");
    }
    if (words.size() > 2 || (words.size() == 2 && parse_float(words[1]) != 1.0F)) ++weighted_;
    return words[0];
  }

  void read_namespace(std::string_view text) {
    std::string_view space;
    float scale = 1;
    if (!text.empty() && !is_blank(text[0])) {
      const std::string_view word = take_word(text);
      std::string_view value = word;
      space = take_until(value, ':');
      if (space.size() < word.size()) scale = number_in(word, value);
    }
    key_.assign(space).append("|");
    std::size_t nameless = 0;
    for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
      std::string_view value = word;
      const std::string_view name = take_until(value, ':');
      key_.resize(space.size() + 1);
      key_.append(name);
      // No name holds a blank or a colon, so these two kinds of key meet no other.
      if (name.empty()) key_.append(" ").append(fmt::format_int(nameless++).c_str());
      double number = 1;
      if (name.size() < word.size()) {
        const std::optional<float> plain = parse_float(value);
        if (!plain && !is_category(value)) lines_.fail(word, float_problem(value));
        if (!plain) key_.append(":").append(value);
        number = plain.value_or(1);
      }
      if (!fits_float(number * scale))
        lines_.fail(word, "is beyond the range of a float once scaled");
      row_.add(feature_of_key(), static_cast<float>(number * scale));
    }
  }

  // A word, and not a number that went wrong, such as "nan" or "1,5".
  static bool is_category(std::string_view value) {
    return !parse_number(value) &&
           value.find_first_not_of("0123456789+-.,e") != std::string_view::npos;
  }

  [[nodiscard]] float number_in(std::string_view word, std::string_view value) const {
    const std::optional<float> number = parse_float(value);
    if (!number) lines_.fail(word, float_problem(value));
    return *number;
  }

  std::uint32_t feature_of_key() {
    if (const auto known = mapping_.names.find(key_); known != mapping_.names.end())
      return known->second;
    if (mapping_.frozen) return no_feature;
    if (key_.find(':') != std::string::npos) categories_.push_back(key_);
    return mapping_.names[key_] = mapping_.add_features(1, lines_);
  }

  void warn_of_mixed_values() const {
    std::vector<std::string> mixed;
    for (const std::string_view key : categories_) {
      if (mapping_.names.contains(key.substr(0, key.find(':'))))
        mixed.push_back(excerpt(key.substr(key.find('|') + 1)));
    }
    if (!mixed.empty())
      lines_.warn("read as categories, although other rows give these names a number: " +
                  brief_list(mixed, 4));
  }

  Lines lines_;
  Mapping& mapping_;
  std::vector<std::string> categories_;  // The keys of this file's new name:word features.
  RowBuilder row_;
  std::vector<std::string_view> head_words_;
  std::string key_;
  std::size_t unlabelled_ = 0;
  std::size_t weighted_ = 0;
  std::size_t repeats_ = 0;
};

}  // namespace

std::unique_ptr<RowSource> vw_rows(Lines lines, Mapping& mapping) {
  return std::make_unique<VwRows>(std::move(lines), mapping);
}

}  // namespace beliefbench::data
