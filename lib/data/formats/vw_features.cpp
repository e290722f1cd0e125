#include "data/formats/vw_features.hpp"

#include "data/formats/numbers.hpp"

namespace beliefbench::data {
namespace {

// A word, and not a number that went wrong, such as "nan" or "1,5".
bool is_category(std::string_view value) {
  return !parse_number(value) &&
         value.find_first_not_of("0123456789+-.,e") != std::string_view::npos;
}

}  // namespace

std::size_t VwFeatures::read(std::string_view text, FeatureRows& rows) {
  written_ = 0;
  while (!text.empty()) read_namespace(take_until(text, '|'));
  repeats_ += row_.sort() ? 1 : 0;
  row_.append_to(rows);
  return written_;
}

void VwFeatures::read_namespace(std::string_view text) {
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
    ++written_;
  }
}

float VwFeatures::number_in(std::string_view word, std::string_view value) const {
  const std::optional<float> number = parse_float(value);
  if (!number) lines_.fail(word, float_problem(value));
  return *number;
}

std::uint32_t VwFeatures::feature_of_key() {
  if (const auto known = mapping_.names.find(key_); known != mapping_.names.end())
    return known->second;
  if (mapping_.frozen) return no_feature;
  if (key_.find(':') != std::string::npos) categories_.push_back(key_);
  return mapping_.names[key_] = mapping_.add_features(1, lines_);
}

void VwFeatures::finish() const {
  if (repeats_ > 0)
    mapping_.notes.add(
        fmt::format("rows that repeat a feature, whose values are added: {}", repeats_));
  std::vector<std::string> mixed;
  for (const std::string_view key : categories_) {
    if (mapping_.names.contains(key.substr(0, key.find(':'))))
      mixed.push_back(excerpt(key.substr(key.find('|') + 1)));
  }
  if (!mixed.empty())
    lines_.warn("read as categories, although other rows give these names a number: " +
                brief_list(mixed, 4));
}

}  // namespace beliefbench::data
