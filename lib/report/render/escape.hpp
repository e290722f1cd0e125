// Names come from users' files. These keep them plain text wherever they are written.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::report {

struct Character {
  std::string_view bytes;
  std::int32_t code = 0;  // Negative for a byte that is not UTF-8.
};
std::vector<Character> characters(std::string_view text);
// Whether pdfLaTeX can set it without a package.
bool in_latex_fonts(std::int32_t code);

// Control characters, direction overrides and bytes that are not UTF-8 become \xNN or \uNNNN, so
// that none moves a cursor, starts a line or reorders one. The other functions do this too.
std::string escape_terminal(std::string_view text);
std::string escape_markdown(std::string_view text);
std::string escape_latex(std::string_view text);
std::string escape_html(std::string_view text);
// A whole field. One that a spreadsheet would run as a formula gets a leading apostrophe.
std::string escape_csv(std::string_view text);
// A whole string with its single quotes, inside which gnuplot runs neither backquotes nor macros.
std::string escape_gnuplot(std::string_view text);

// The terminal columns that UTF-8 text takes.
std::size_t display_width(std::string_view text);

}  // namespace beliefbench::report
