// Bytes in any encoding to UTF-8, through ICU.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "data/io/input.hpp"

struct UConverter;

namespace beliefbench::data {

class Decoder {
 public:
  // An empty `encoding` is detected at the first text that is not ASCII. `notes` must outlive this.
  Decoder(Input input, const std::string& encoding, Notes& notes);

  // Fills `out`, unless the text ends first or the input is live. Byte-order marks are dropped,
  // also where files were joined. At bytes that cannot be decoded the text ends with a '\0', and
  // problem() says why.
  std::size_t read(std::span<char> out);

  [[nodiscard]] const std::string& problem() const { return problem_; }
  [[nodiscard]] const std::shared_ptr<Origin>& origin() const { return input_.origin(); }

 private:
  using Converter = std::unique_ptr<UConverter, void (*)(UConverter*)>;

  void open(const std::string& encoding);
  void open_detected(std::string_view sample);
  void convert(std::string_view bytes);

  Input input_;
  Notes* notes_;
  std::string encoding_;
  Converter from_{nullptr, nullptr};  // Null while the text is ASCII.
  Converter to_utf8_{nullptr, nullptr};
  std::vector<char16_t> pivot_;  // ICU converts by way of UTF-16.
  char16_t* pivot_read_ = nullptr;
  char16_t* pivot_write_ = nullptr;
  std::string decoded_;  // Not yet delivered.
  std::string problem_;
  bool ended_ = false;
};

}  // namespace beliefbench::data
