#include "data/io/lines.hpp"

#include <algorithm>
#include <cstring>
#include <functional>
#include <utility>

#include "core/error.hpp"
#include "data/io/encoding.hpp"
#include "data/limits.hpp"

namespace beliefbench::data {
namespace {

constexpr std::size_t sample_bytes = std::size_t{1} << 20U;
constexpr std::size_t padding = 40;
constexpr std::size_t nowhere = std::string_view::npos;

bool is_ascii(std::string_view text) {
  // A fixed trip count lets the compiler vectorise at -O2.
  constexpr std::size_t stride = 256;
  unsigned char seen = 0;
  for (; text.size() >= stride; text.remove_prefix(stride)) {
    for (std::size_t i = 0; i < stride; ++i) seen |= static_cast<unsigned char>(text[i]);
  }
  for (const char letter : text) seen |= static_cast<unsigned char>(letter);
  return seen < 0x80;
}

// Turns CRLF and CR into LF, in place.
std::string_view unify_line_ends(char* text, std::size_t size) {
  std::string_view rest(text, size);
  char* out = text;
  for (std::size_t at = rest.find('\r'); at != nowhere; at = rest.find('\r')) {
    const bool pair = at + 1 < rest.size() && rest[at + 1] == '\n';
    std::memmove(out, rest.data(), at);
    out += at;
    *out++ = '\n';
    rest.remove_prefix(at + (pair ? 2 : 1));
  }
  if (out != rest.data()) std::memmove(out, rest.data(), rest.size());
  return {text, out + rest.size()};
}

bool looks_binary(std::string_view start) {
  const auto control = [](char letter) {
    return letter > 0 && (letter < '\t' || (letter > '\r' && letter < 0x1a));
  };
  return static_cast<std::size_t>(std::ranges::count_if(start, control)) * 50 > start.size();
}

constexpr const char* binary_problem =
    "binary data of unknown kind; give LIBSVM, CSV, TSV, ARFF, IDX or Vowpal Wabbit data, plain or "
    "compressed";

}  // namespace

Lines::Lines(Input input, Notes& notes) : input_(narrow(std::move(input), notes)), notes_(&notes) {
  constexpr std::size_t small = 4096;
  const std::string_view start = input_.peek(small);
  if (looks_binary(start)) refuse("{}: {}", input_.name(), binary_problem);
  // Clearing a large buffer would take longer than reading a small file.
  fill(start.size() < small ? small : sample_bytes);
  if (ended_ && unread_.find_first_not_of(" \t\n") == nowhere) {
    refuse("{}: the file is empty", input_.name());
  }
}

bool Lines::fill(std::size_t bytes) {
  if (ended_) return false;
  const std::size_t size = read_whole_lines(bytes);
  unread_ = decode(unify_line_ends(buffer_.data(), size));
  return !unread_.empty();
}

// Returns the size of the whole lines now at the front of the buffer.
std::size_t Lines::read_whole_lines(std::size_t bytes) {
  std::size_t size = rest_end_ - rest_begin_;
  if (size > 0) std::memmove(buffer_.data(), buffer_.data() + rest_begin_, size);
  for (;; bytes = size) {
    buffer_.resize(std::max(buffer_.size(), size + bytes + padding));
    const std::size_t got = input_.read(std::span(buffer_).subspan(size, bytes));
    size += got;
    if (got < bytes) break;
    // A CR in the last place may be half of a CRLF.
    const std::string_view text(buffer_.data(), size - (buffer_[size - 1] == '\r' ? 1 : 0));
    if (const std::size_t last = text.find_last_of("\r\n"); last != nowhere) {
      rest_end_ = size;
      return rest_begin_ = last + 1;
    }
    if (text.find('\0') != nowhere) fail_at(text, 0, binary_problem);
    if (size >= limits::line_bytes) {
      refuse("{}, line {}: the line is longer than the limit of {} MiB", input_.name(), number_ + 1,
             limits::line_bytes >> 20U);
    }
  }
  ended_ = true;
  if (size > 0 && buffer_[size - 1] == '\x1a') --size;  // DOS's end-of-file mark.
  if (size > 0 && buffer_[size - 1] != '\n') buffer_[size++] = '\n';
  return size;
}

std::string_view Lines::decode(std::string_view text) {
  if (const std::size_t at = text.find('\0'); at != nowhere) fail_at(text, at, binary_problem);
  if (is_ascii(text)) return text;
  if (encoding_ != Encoding::windows_1252) {
    const std::size_t valid = valid_utf8(text);
    if (!is_ascii(text.substr(0, valid))) encoding_ = Encoding::utf8;
    if (valid == text.size()) return text;
    if (encoding_ == Encoding::utf8) {
      fail_at(text, valid, "the text is UTF-8 until here but not after; save it in one encoding");
    }
    encoding_ = Encoding::windows_1252;
    note("not UTF-8, so read as Windows-1252");
  }
  const std::string utf8 = from_windows_1252(text);
  converted_.assign(utf8.begin(), utf8.end());
  converted_.resize(utf8.size() + padding);
  return {converted_.data(), utf8.size()};
}

void Lines::fail_at(std::string_view text, std::size_t offset, const char* problem) {
  number_ += 1 + static_cast<std::size_t>(std::ranges::count(text.substr(0, offset), '\n'));
  fail(problem);
}

void Lines::fail(const std::string& problem) const {
  refuse("{}, line {}: {}", input_.name(), number_, problem);
}

void Lines::fail(std::string_view culprit, const std::string& problem) const {
  const std::less_equal<> ordered;
  if (!ordered(line_.data(), culprit.data()) ||
      !ordered(culprit.data(), line_.data() + line_.size())) {
    fail(excerpt(culprit) + " " + problem);
  }
  refuse("{}, line {}, column {}: {} {}", input_.name(), number_, culprit.data() - line_.data() + 1,
         excerpt(culprit), problem);
}

void Lines::note(const std::string& text) const {
  notes_->push_back(origin().short_name() + ": " + text);
}

}  // namespace beliefbench::data
