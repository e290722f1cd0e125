#include "data/io/decoder.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include <algorithm>

#include "core/error.hpp"
#include "data/io/unicode.hpp"

namespace beliefbench::data {
namespace {

constexpr std::string_view utf8_mark = "\xef\xbb\xbf";

// Only ICU's verdict on the Unicode encodings is used. It ranks code pages by the statistics of
// prose, which tables lack: a header with "Größe" scores higher as Windows-1252 than as UTF-8.
std::string detect_encoding(std::string_view sample) {
  constexpr int well_formed = 80;  // ICU's confidence in a sample without an invalid sequence.
  UErrorCode error = U_ZERO_ERROR;
  const icu::LocalUCharsetDetectorPointer detector(ucsdet_open(&error));
  ucsdet_setText(detector.getAlias(), sample.data(), static_cast<int>(sample.size()), &error);
  int count = 0;
  const UCharsetMatch** matches = ucsdet_detectAll(detector.getAlias(), &count, &error);
  for (const UCharsetMatch* match : std::span(matches, static_cast<std::size_t>(count))) {
    std::string name = ucsdet_getName(match, &error);
    if (name.starts_with("UTF") && ucsdet_getConfidence(match, &error) >= well_formed) return name;
  }
  return "Windows-1252";
}

void erase_marks(std::string& text) {
  std::size_t kept = 0;
  for (std::size_t from = 0; from < text.size();) {
    const std::size_t mark = std::min(text.find(utf8_mark, from), text.size());
    std::char_traits<char>::move(text.data() + kept, text.data() + from, mark - from);
    kept += mark - from;
    from = mark + utf8_mark.size();
  }
  text.resize(kept);
}

}  // namespace

Decoder::Decoder(Input input, const std::string& encoding, Notes& notes)
    : input_(std::move(input)), notes_(&notes) {
  if (std::string mark(utf8_mark); input_.peek(mark.size()) == mark) input_.read(mark);
  const std::string_view start = input_.peek(256);
  if (!encoding.empty()) {
    open(encoding);
  } else if (start.substr(0, 4).find_first_of({"\0\xfe\xff", 3}) != std::string_view::npos) {
    open_detected(start);  // UTF-16 and UTF-32 show in the first character.
  }
}

void Decoder::open(const std::string& encoding) {
  encoding_ = encoding;
  UErrorCode error = U_ZERO_ERROR;
  from_ = {ucnv_open(encoding.c_str(), &error), ucnv_close};
  to_utf8_ = {ucnv_open("UTF-8", &error), ucnv_close};
  ucnv_setToUCallBack(from_.get(), UCNV_TO_U_CALLBACK_STOP, nullptr, nullptr, nullptr, &error);
  if (U_FAILURE(error) != 0) {
    refuse("unknown --encoding {}; use a name such as utf-8, windows-1251 or shift_jis",
           excerpt(encoding));
  }
  pivot_.resize(1024);
  pivot_read_ = pivot_write_ = pivot_.data();
}

void Decoder::open_detected(std::string_view sample) {
  open(detect_encoding(sample));
  if (encoding_ == "UTF-8") return;
  notes_->add(
      fmt::format("{}: read as {}; --encoding names another", origin()->short_name(), encoding_));
}

std::size_t Decoder::read(std::span<char> out) {
  if (!from_) {
    const std::string_view text(out.data(), input_.read_text(out));
    if (is_ascii(text)) return text.size();
    // The sample is the rest of the first line that is not ASCII, even if this block cuts it.
    const std::string_view rest(
        std::ranges::find_if(text, [](char byte) { return !is_ascii({&byte, 1}); }), text.end());
    const std::string sample =
        std::string(rest.substr(0, 256)).append(rest.ends_with('\n') ? "" : input_.peek(4));
    open_detected(std::string_view(sample).substr(0, sample.find_first_of("\r\n")));
    convert(text);
  }
  const std::size_t wanted = origin()->live() ? 1 : out.size();
  while (!ended_ && decoded_.size() < wanted) convert({out.data(), input_.read_text(out)});
  const std::size_t size = decoded_.copy(out.data(), out.size());
  decoded_.erase(0, size);
  return size;
}

// No bytes mean the end of the input.
void Decoder::convert(std::string_view bytes) {
  ended_ = bytes.empty();
  const char* from = bytes.data();
  for (UErrorCode error = U_BUFFER_OVERFLOW_ERROR; error == U_BUFFER_OVERFLOW_ERROR;) {
    const std::size_t held = decoded_.size();
    decoded_.resize(held + bytes.size() + 64);
    char* to = decoded_.data() + held;
    error = U_ZERO_ERROR;
    ucnv_convertEx(to_utf8_.get(), from_.get(), &to, decoded_.data() + decoded_.size(), &from,
                   bytes.data() + bytes.size(), pivot_.data(), &pivot_read_, &pivot_write_,
                   pivot_.data() + pivot_.size(), 0, static_cast<UBool>(ended_), &error);
    decoded_.resize(static_cast<std::size_t>(to - decoded_.data()));
    if (U_SUCCESS(error) != 0 || error == U_BUFFER_OVERFLOW_ERROR) continue;
    problem_ = fmt::format(
        "the text is not valid {} here; save it in one encoding, or name that with --encoding",
        encoding_);
    decoded_ += '\0';
    ended_ = true;
  }
  erase_marks(decoded_);
}

}  // namespace beliefbench::data
