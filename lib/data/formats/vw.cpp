// Vowpal Wabbit text: "label [importance [base]] ['tag]|namespace[:scale] name[:value] ... |...".
// Names are numbered, not hashed, so nothing collides.
#include "core/error.hpp"
#include "data/formats/numbers.hpp"
#include "data/formats/parser.hpp"

namespace beliefbench::data {
namespace {

class VwParser : public Parser {
 public:
  explicit VwParser(Mapping& mapping) : mapping_(mapping) {}

  void begin(Lines& lines) override { lines.note("Vowpal Wabbit text"); }

  bool read(Lines& lines, RawRows& rows) override {
    for (std::string_view line; lines.next(line);) {
      if (trim(line).empty() || line[0] == '#') continue;
      if (line.find('|') == std::string_view::npos) {
        lines.fail(line, "has no '|' before its features; correct it, or see --format");
      }
      const std::string_view label = label_of(take_until(line, '|'), lines);
      if (label.empty()) {
        ++unlabelled_;
        continue;
      }
      rows.labels.push_back(mapping_.class_of(label, lines));
      while (!line.empty()) read_namespace(take_until(line, '|'), lines);
      repeats_ += row_.sort() ? 1 : 0;
      row_.append_to(rows.features);
      return true;
    }
    return false;
  }

  void finish() override {
    const auto note = [&](const char* what, std::size_t rows) {
      if (rows > 0) mapping_.notes.push_back(fmt::format("{}: {}", what, rows));
    };
    note("rows without a label, skipped", unlabelled_);
    note("rows whose importance or base is ignored", weighted_);
    note("rows that repeat a feature, whose values are added", repeats_);
  }

 private:
  std::string_view label_of(std::string_view head, const Lines& lines) {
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
      lines.fail(words[0],
                 "starts a multi-line example, which is not supported; write one line "
                 "for each example, with its class");
    }
    if (words[0].find_first_of(":,") != std::string_view::npos) {
      lines.fail(words[0],
                 "is a bandit, cost-sensitive, multi-line or multi-label label; give "
                 "each row one class");
    }
    for (std::size_t i = 1; i < words.size(); ++i) {
      if (!parse_float(words[i])) lines.fail(words[i], "is no importance; start a tag with '");
    }
    if (words.size() > 2 || (words.size() == 2 && parse_float(words[1]) != 1.0F)) ++weighted_;
    return words[0];
  }

  void read_namespace(std::string_view text, const Lines& lines) {
    std::string_view space;
    float scale = 1;
    if (!text.empty() && !is_blank(text[0])) {
      space = take_word(text);
      scale = take_value(space, lines);
    }
    for (auto word = take_word(text); !word.empty(); word = take_word(text)) {
      std::string_view name = word;
      const double value = double{take_value(name, lines)} * scale;
      if (!fits_float(value)) lines.fail(word, "is beyond the range of a float once scaled");
      key_.assign(space).append("|").append(name);
      const auto [entry, fresh] = features_.try_emplace(key_);
      if (fresh) entry->second = mapping_.add_feature(lines);
      row_.add(entry->second, static_cast<float>(value));
    }
  }

  // Cuts "name:value" down to its name. The value is 1 if there is none.
  static float take_value(std::string_view& word, const Lines& lines) {
    const std::size_t colon = word.find(':');
    if (colon == std::string_view::npos) return 1;
    const std::string_view text = word.substr(colon + 1);
    const std::optional<float> value = parse_float(text);
    if (!value) lines.fail(word, float_problem(text));
    word = word.substr(0, colon);
    return *value;
  }

  Mapping& mapping_;
  TextMap<std::uint32_t> features_;
  RowBuilder row_;
  std::vector<std::string_view> head_words_;
  std::string key_;
  std::size_t unlabelled_ = 0;
  std::size_t weighted_ = 0;
  std::size_t repeats_ = 0;
};

}  // namespace

std::unique_ptr<Parser> vw_parser(Mapping& mapping) { return std::make_unique<VwParser>(mapping); }

}  // namespace beliefbench::data
