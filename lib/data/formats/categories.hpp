#pragma once

#include <tsl/robin_map.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace beliefbench {
class Archive;
}

namespace beliefbench::data {

struct TextHash {
  using is_transparent = void;
  std::size_t operator()(std::string_view text) const {
    return std::hash<std::string_view>()(text);
  }
};

// Flat, with the hashes stored: in a large vocabulary a look-up then misses the cache once, where
// std::unordered_map does three times.
template <class Value>
using TextMap = tsl::robin_map<std::string, Value, TextHash, std::equal_to<>,
                               std::allocator<std::pair<std::string, Value>>, true>;

// Whether a cell says that its value is unknown: empty, ?, NA, null, NaN and the like.
bool is_missing(std::string_view cell);

// The same, or one of the marks that may be a category but cannot be a number: None, -, unknown.
bool is_missing_number(std::string_view cell);
bool is_boolean(std::string_view cell);

// Numbers labels or categories in order of first sight. Unless they are exact, spellings of one
// number (+1, 1, 1.0, True) are one category, as are words that differ only in letter case,
// Unicode normal form or a final full stop.
class Categories {
 public:
  // A spelling, and the name of the category that it joined.
  using Merge = std::pair<std::string, std::string>;

  Categories() = default;
  explicit Categories(bool exact) : exact_(exact) {}

  std::uint32_t number(std::string_view spelling);
  [[nodiscard]] std::optional<std::uint32_t> find(std::string_view spelling) const;

  [[nodiscard]] std::size_t size() const { return names_.size(); }
  // Each category as it was first spelled.
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  // Each category's place in ascending order, numbers before words.
  [[nodiscard]] std::vector<int> ranks() const;
  // The first few.
  [[nodiscard]] const std::vector<Merge>& merges() const { return merges_; }

  // What the spellings of one category share, apart from True and False.
  static std::string key(std::string_view spelling);

  void transfer(Archive& archive);

 private:
  [[nodiscard]] std::optional<std::uint32_t> find_key(const std::string& key) const;

  bool exact_ = false;
  TextMap<std::uint32_t> by_spelling_;
  TextMap<std::uint32_t> by_key_;
  std::vector<std::string> names_;
  std::vector<Merge> merges_;
};

// "'YES' as 'yes'"
std::string describe(const Categories::Merge& merge);

}  // namespace beliefbench::data
