#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace beliefbench::data {

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const {
    return std::hash<std::string_view>()(text);
  }
};

template <class Value>
using TextMap = std::unordered_map<std::string, Value, TextHash, std::equal_to<>>;

// Whether a cell says that its value is unknown: empty, ?, NA, null, NaN and the like.
bool is_missing(std::string_view cell);

// Numbers labels or categories in order of first sight. Spellings of one number (+1, 1, 1.0) are
// one category, as are words that differ only in letter case or a final full stop.
class Categories {
 public:
  std::uint32_t number(std::string_view spelling);

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  // Each category as it was first spelled.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // Each category's place in ascending order, numbers before words.
  [[nodiscard]] std::vector<int> ranks() const;
  // The first few spellings that were merged with another: "'YES' as 'yes'".
  [[nodiscard]] const std::vector<std::string>& merges() const { return merges_; }

  // What all spellings of one category share.
  static std::string key(std::string_view spelling);

 private:
  TextMap<std::uint32_t> by_spelling_;
  TextMap<std::uint32_t> by_key_;
  std::vector<std::string> names_;
  std::vector<std::string> merges_;
};

}  // namespace beliefbench::data
