// One array in NumPy's .npy layout: numbers, booleans or strings of a fixed width. Never pickles.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::data {

class NpyArray {
 public:
  // `bytes` must outlive this. `title` starts each message. Throws InputError.
  NpyArray(std::string_view bytes, std::string title);

  [[nodiscard]] const std::string& title() const { return title_; }
  [[nodiscard]] const std::vector<std::size_t>& shape() const { return shape_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] bool holds_text() const { return kind_ == 'U' || kind_ == 'S'; }
  // Whether a float may hold fewer digits than its numbers have.
  [[nodiscard]] bool exceeds_float() const { return item_bytes_ > (kind_ == 'f' ? 4 : 2); }
  [[nodiscard]] bool column_major() const { return column_major_; }

  // By position in storage.
  [[nodiscard]] double number(std::size_t i) const;
  [[nodiscard]] std::string text(std::size_t i) const;
  // A whole number from 0 up to `end`; anything else is refused.
  [[nodiscard]] std::size_t index(std::size_t i, std::size_t end) const;

 private:
  void read_type(std::string_view type);
  void read_shape(std::string_view tuple);
  [[nodiscard]] std::uint64_t word(std::size_t at, std::size_t bytes) const;
  [[noreturn]] void damaged() const;

  std::string title_;
  std::string_view data_;
  std::vector<std::size_t> shape_;
  std::size_t size_ = 1;
  std::size_t item_bytes_ = 0;
  char kind_ = 0;
  bool big_endian_ = false;
  bool column_major_ = false;
};

}  // namespace beliefbench::data
