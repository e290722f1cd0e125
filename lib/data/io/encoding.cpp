#include "data/io/encoding.hpp"

#include <iconv.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cerrno>
#include <clocale>
#include <cwctype>
#include <utility>

#include "core/error.hpp"

namespace beliefbench::data {
namespace {

using namespace std::string_view_literals;

class Converter {
 public:
  Converter(const char* from, const char* to) : handle_(iconv_open(to, from)) {
    if (std::bit_cast<std::intptr_t>(handle_) == -1) refuse("this system cannot convert {}", from);
  }
  Converter(const Converter&) = delete;
  Converter& operator=(const Converter&) = delete;
  ~Converter() { iconv_close(handle_); }

  // Appends to `out`. What stays in `text` starts with an invalid or incomplete character.
  void convert(std::string_view& text, std::string& out) {
    std::array<char, 4096> piece{};
    bool full = true;
    while (full && !text.empty()) {
      char* from = const_cast<char*>(text.data());
      char* to = piece.data();
      std::size_t left = text.size();
      std::size_t room = piece.size();
      full = iconv(handle_, &from, &left, &to, &room) == ~std::size_t{0} && errno == E2BIG;
      out.append(piece.data(), to);
      text = {from, left};
    }
  }

 private:
  iconv_t handle_;
};

class WideText : public ByteSource {
 public:
  WideText(Input wide, const char* encoding)
      : wide_(std::move(wide)), encoding_(encoding), converter_(encoding, "UTF-8") {}

  std::size_t read(std::span<char> out) override {
    if (ready_.empty()) convert_more();
    const std::size_t size = ready_.copy(out.data(), out.size());
    ready_.erase(0, size);
    return size;
  }

 private:
  void convert_more() {
    std::string_view rest = wide_.peek(std::size_t{1} << 16U);
    const std::size_t available = rest.size();
    converter_.convert(rest, ready_);
    if (available > 0 && ready_.empty()) {
      refuse("{}, line {}: broken {} text; save the file as UTF-8", wide_.name(), line_, encoding_);
    }
    line_ += static_cast<std::size_t>(std::ranges::count(ready_, '\n'));
    std::string used(available - rest.size(), '\0');
    wide_.read(used);
  }

  Input wide_;
  const char* encoding_;
  Converter converter_;
  std::string ready_;
  std::size_t line_ = 1;
};

struct Marked {
  std::string_view mark;
  const char* encoding;
};

constexpr std::array byte_order_marks = {
    Marked{"\xef\xbb\xbf", nullptr},      Marked{"\xff\xfe\0\0"sv, "UTF-32LE"},
    Marked{"\0\0\xfe\xff"sv, "UTF-32BE"}, Marked{"\xff\xfe", "UTF-16LE"},
    Marked{"\xfe\xff", "UTF-16BE"},
};

// Without a mark, UTF-16 shows in every other byte being zero.
const char* unmarked_utf16(std::string_view start) {
  std::array<std::size_t, 2> zeros{};
  for (std::size_t i = 0; i < start.size(); ++i) zeros[i % 2] += start[i] == '\0' ? 1 : 0;
  if (zeros[0] == 0 && zeros[1] * 3 > start.size()) return "UTF-16LE";
  if (zeros[1] == 0 && zeros[0] * 3 > start.size()) return "UTF-16BE";
  return nullptr;
}

locale_t unicode_locale() {
  static const locale_t locale = [] {
    const locale_t unicode = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    return unicode != nullptr ? unicode : newlocale(LC_CTYPE_MASK, "C", nullptr);
  }();
  return locale;
}

void append_character(char32_t character, std::string& text) {
  const unsigned trailing = character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
  text += static_cast<char>((0xff80U >> trailing) | (character >> (6 * trailing)));
  for (unsigned i = trailing; i-- > 0;) {
    text += static_cast<char>(0x80U | ((character >> (6 * i)) & 0x3fU));
  }
}

}  // namespace

Input narrow(Input input, Notes& notes) {
  const std::string start(input.peek(256));
  const char* encoding = unmarked_utf16(start);
  for (const Marked& marked : byte_order_marks) {
    if (!start.starts_with(marked.mark)) continue;
    std::string mark(marked.mark);
    input.read(mark);
    encoding = marked.encoding;
    break;
  }
  if (encoding == nullptr) return input;
  const std::shared_ptr<Origin> origin = input.origin();
  notes.push_back(fmt::format("{}: read as {}", origin->short_name(), encoding));
  return {std::make_unique<WideText>(std::move(input), encoding), origin};
}

std::size_t valid_utf8(std::string_view text) {
  std::string_view rest = text;
  std::string ignored;
  // UTF-16 as the target also rules out code points past Unicode's last.
  Converter("UTF-8", "UTF-16LE").convert(rest, ignored);
  return text.size() - rest.size();
}

std::string from_windows_1252(std::string_view text) {
  Converter converter("WINDOWS-1252", "UTF-8");
  std::string out;
  while (true) {
    converter.convert(text, out);
    if (text.empty()) return out;
    // Windows maps its five unassigned bytes to the control characters of the same number.
    append_character(static_cast<unsigned char>(text[0]), out);
    text.remove_prefix(1);
  }
}

char32_t take_character(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text[0]);
  const auto ones = static_cast<std::size_t>(std::countl_one(lead));
  const std::size_t size = std::clamp<std::size_t>(ones, 1, text.size());
  char32_t character = lead & (0x7fU >> ones);
  for (std::size_t i = 1; i < size; ++i) {
    character = (character << 6U) | (static_cast<unsigned char>(text[i]) & 0x3fU);
  }
  text.remove_prefix(size);
  return character;
}

bool is_letter_or_digit(char32_t character) { return iswalnum_l(character, unicode_locale()) != 0; }

bool is_space(char32_t character) {
  constexpr std::u32string_view unbreakable = U"\u00a0\u202f\u200b\ufeff";
  return character <= ' ' || iswspace_l(character, unicode_locale()) != 0 ||
         unbreakable.find(character) != std::u32string_view::npos;
}

std::string lower_case(std::string_view text) {
  std::string lower;
  while (!text.empty()) {
    char32_t character = take_character(text);
    if (character >= 0x80) character = towlower_l(character, unicode_locale());
    if (character >= 'A' && character <= 'Z') character += 'a' - 'A';
    if (character < 0x80) {
      lower += static_cast<char>(character);
    } else {
      append_character(character, lower);
    }
  }
  return lower;
}

}  // namespace beliefbench::data
