#pragma once

#include <fmt/compile.h>
#include <fmt/format.h>

#include <array>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

namespace beliefbench::study {

// Lines of CSV for other programs to read, so text is quoted where needed and otherwise unchanged.
class PredictionCsv {
 public:
  void add(std::string_view cell) {
    if (cell.find_first_of(",\"\r\n") == std::string_view::npos) {
      text_.append(cell);
    } else {
      text_ += '"';
      for (const char letter : cell) text_.append(letter == '"' ? 2 : 1, letter);
      text_ += '"';
    }
    text_ += ',';
  }
  // With the fewest digits that read back as the same number.
  template <class Number>
    requires std::is_arithmetic_v<Number>
  void add(Number number) {
    std::array<char, 32> digits{};
    text_.append(digits.data(), fmt::format_to(digits.data(), FMT_COMPILE("{},"), number));
  }
  void add_each(const auto& cells) {
    for (const auto& cell : cells) add(cell);
  }
  // A column's name for each class.
  void add_names(const std::string& prefix, std::span<const std::string> classes) {
    for (const std::string& name : classes) add(prefix + name);
  }
  void end_line() { text_.back() = '\n'; }

  [[nodiscard]] bool is_full() const { return text_.size() > (1U << 16U); }
  std::string take() { return std::exchange(text_, {}); }

 private:
  std::string text_;
};

}  // namespace beliefbench::study
