// LIBSVM text: "label index:value index:value ... # comment".
#include <algorithm>
#include <charconv>
#include <unordered_map>

#include "core/error.hpp"
#include "data/formats/digit_runs.hpp"
#include "data/formats/numbers.hpp"
#include "data/formats/parser.hpp"

namespace beliefbench::data {
namespace {

// Larger indices are hashes or identifiers, and only those in use become features.
constexpr std::uint64_t largest_plain_index = std::uint64_t{1} << 22U;

std::optional<std::uint64_t> parse_index(std::string_view text) {
  std::uint64_t index = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), index);
  if (error != std::errc() || stop != text.data() + text.size()) return std::nullopt;
  return index;
}

// Index i is feature i - base, until an index comes that cannot be. From then on each new index
// takes the next free feature.
class IndexMap {
 public:
  // Looks for an index of 0 and for very large ones.
  void inspect(std::string_view sample) {
    sample = sample.substr(0, std::size_t{1} << 18U);
    while (!sample.empty()) {
      std::string_view line = take_until(sample, '\n');
      line = take_until(line, '#');
      take_word(line);
      for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
        const std::uint64_t index = parse_index(take_until(word, ':')).value_or(1);
        if (index == 0) base_ = 0;
        if (index > largest_plain_index) compacting_ = true;
      }
    }
  }

  [[nodiscard]] std::uint64_t base() const { return base_; }
  // Indices from base() up to here are already features.
  [[nodiscard]] std::uint64_t plain() const { return plain_; }
  [[nodiscard]] bool compacting() const { return compacting_; }

  std::uint32_t feature(std::uint64_t index, Mapping& mapping, const Lines& lines) {
    if (index < base_ || index > largest_plain_index) compacting_ = true;
    if (!compacting_) mapping.features = plain_ = std::max(plain_, index - base_ + 1);
    if (index >= base_ && index - base_ < plain_) return static_cast<std::uint32_t>(index - base_);
    const auto [entry, fresh] = compacted_.try_emplace(index);
    if (fresh) entry->second = mapping.add_feature(lines);
    return entry->second;
  }

 private:
  std::uint64_t base_ = 1;
  std::uint64_t plain_ = 0;
  bool compacting_ = false;
  std::unordered_map<std::uint64_t, std::uint32_t> compacted_;
};

class LibsvmParser : public Parser {
 public:
  explicit LibsvmParser(Mapping& mapping) : mapping_(mapping) {}

  void begin(Lines& lines) override {
    if (mapping_.features == 0) indices_.inspect(lines.sample());
    lines.note(fmt::format("LIBSVM text, indices from {}", indices_.base()));
  }

  bool read(Lines& lines, RawRows& rows) override {
    for (std::string_view line; lines.next(line);) {
      const std::string_view label = take_word(line);
      if (label.empty() || label[0] == '#') continue;
      rows.labels.push_back(class_of(label, lines));
      if (!read_plain_row(line, rows.features)) read_any_row(line, lines, rows.features);
      return true;
    }
    return false;
  }

  void finish() override {
    if (saw_query_) mapping_.notes.emplace_back("qid: is ignored");
    if (indices_.compacting()) {
      mapping_.notes.push_back(fmt::format("indices compacted to {} features", mapping_.features));
    }
  }

 private:
  int class_of(std::string_view label, const Lines& lines) {
    const std::vector<std::string>& names = mapping_.classes.names();
    for (std::size_t i = 0; i < std::min<std::size_t>(names.size(), 2); ++i) {
      if (names[i] == label) return static_cast<int>(i);
    }
    if (label.find(':') != std::string_view::npos) {
      lines.fail(label, "stands where the label should; start each line with its label");
    }
    if (label.find(',') != std::string_view::npos) {
      lines.fail(label, "is several labels; give each row one class");
    }
    if (is_missing(label)) lines.fail(label, "is no label; give the row its class or remove it");
    return mapping_.class_of(label, lines);
  }

  // The common case at full speed: known indices in ascending order, with short decimal values.
  // Anything else leaves `rows` as it was. The '\n' after the line stops every loop.
  bool read_plain_row(std::string_view line, FeatureRows& rows) {
    const std::size_t most = line.size() / 4 + 1;
    if (values_.size() < most) {
      features_.resize(most);
      values_.resize(most);
    }
    const std::uint64_t base = indices_.base();
    const std::uint64_t plain = indices_.plain();
    const char* at = line.data();
    const char* const end = at + line.size();
    std::size_t size = 0;
    for (std::uint64_t least = 0; at != end;) {
      if (*at++ != ' ') return false;
      if (at == end) break;
      const char* const first = at;
      std::uint64_t index = 0;
      for (; is_digit(*at); ++at) index = index * 10 + static_cast<unsigned>(*at - '0');
      const std::uint64_t feature = index - base;
      if (*at != ':' || at == first || at - first > 9 || feature < least || feature >= plain)
        return false;
      // Found on its own, the value's end lets the next entry start while this one is converted.
      const char* const value = at + 1;
      at = value + word_length(value);
      if (scan_padded_decimal(value, end, values_[size]) != at) return false;
      // Zeros stay until scaling: testing here would stall each store on a division.
      features_[size++] = static_cast<std::uint32_t>(feature);
      least = feature + 1;
    }
    rows.indices.insert(rows.indices.end(), features_.data(), features_.data() + size);
    rows.values.insert(rows.values.end(), values_.data(), values_.data() + size);
    rows.offsets.push_back(rows.values.size());
    return true;
  }

  void read_any_row(std::string_view line, const Lines& lines, FeatureRows& rows) {
    line = take_until(line, '#');
    for_each_entry(line, lines,
                   [&](auto /*word*/, auto feature, float value) { row_.add(feature, value); });
    if (const std::optional<std::uint32_t> repeated = row_.sort()) {
      int seen = 0;
      for_each_entry(line, lines, [&](auto word, auto feature, float /*value*/) {
        if (feature == *repeated && ++seen == 2)
          lines.fail(word, "repeats an index; keep one value");
      });
    }
    row_.append_to(rows);
  }

  template <class Visit>
  void for_each_entry(std::string_view line, const Lines& lines, Visit visit) {
    for (auto word = take_word(line); !word.empty(); word = take_word(line)) {
      if (word.starts_with("qid:")) {
        saw_query_ = true;
        continue;
      }
      std::string_view text = word;
      const std::optional<std::uint64_t> index = parse_index(take_until(text, ':'));
      if (!index) lines.fail(word, "is not index:value with a whole index from 0; correct it");
      const std::optional<float> value = parse_float(text);
      if (!value) lines.fail(word, float_problem(text));
      visit(word, indices_.feature(*index, mapping_, lines), *value);
    }
  }

  Mapping& mapping_;
  IndexMap indices_;
  RowBuilder row_;
  std::vector<std::uint32_t> features_;
  std::vector<float> values_;
  bool saw_query_ = false;
};

}  // namespace

std::unique_ptr<Parser> libsvm_parser(Mapping& mapping) {
  return std::make_unique<LibsvmParser>(mapping);
}

}  // namespace beliefbench::data
