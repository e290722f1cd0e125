#include "data/io/notes.hpp"

#include <fmt/format.h>
#include <unicode/uchar.h>

#include "core/text.hpp"
#include "data/io/unicode.hpp"

namespace beliefbench::data {

std::string excerpt(std::string_view text, std::size_t most_bytes) {
  std::string shown = "'";
  for (std::size_t used = 0; !text.empty() && used < most_bytes;) {
    const std::string_view from = text;
    const auto character = static_cast<UChar32>(take_character(text));
    const std::size_t size = from.size() - text.size();
    used += size;
    if (u_charType(character) == U_CONTROL_CHAR) {
      shown += fmt::format("\\x{:02x}", character);
    } else if (character == replacement_character ||
               u_hasBinaryProperty(character, UCHAR_BIDI_CONTROL) != 0) {
      shown += fmt::format("\\u{:04x}", character);
    } else {
      shown += from.substr(0, size);
    }
  }
  return shown + (text.empty() ? "'" : "...'");
}

std::string brief_list(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most) return join(items, ", ");
  return fmt::format("{} and {} more", join(items.first(most), ", "), items.size() - most);
}

}  // namespace beliefbench::data
