#include "report/render/escape.hpp"

#include <fmt/format.h>

#include <map>

namespace beliefbench::report {
namespace {

std::string replaced(std::string_view text, const std::map<char, std::string_view>& replacements) {
  std::string out;
  for (const char letter : escape_terminal(text)) {
    const auto found = replacements.find(letter);
    out += found == replacements.end() ? std::string_view(&letter, 1) : found->second;
  }
  return out;
}

}  // namespace

std::string escape_terminal(std::string_view text) {
  std::string out;
  for (const char letter : text) {
    const auto byte = static_cast<unsigned char>(letter);
    out += byte < 0x20 || byte == 0x7f ? fmt::format("\\x{:02x}", byte) : std::string(1, letter);
  }
  return out;
}

std::string escape_markdown(std::string_view text) {
  return replaced(text, {{'&', "&amp;"},
                         {'<', "&lt;"},
                         {'>', "&gt;"},
                         {'\\', "\\\\"},
                         {'`', "\\`"},
                         {'*', "\\*"},
                         {'_', "\\_"},
                         {'[', "\\["},
                         {']', "\\]"},
                         {'|', "\\|"},
                         {'~', "\\~"},
                         {'$', "\\$"},
                         {'#', "\\#"}});
}

std::string escape_latex(std::string_view text) {
  std::string out = replaced(text, {{'&', "\\&"},
                                    {'%', "\\%"},
                                    {'$', "\\$"},
                                    {'#', "\\#"},
                                    {'_', "\\_"},
                                    {'{', "\\{"},
                                    {'}', "\\}"},
                                    {'[', "{[}"},
                                    {'*', "{*}"},
                                    {'\\', "\\textbackslash{}"},
                                    {'~', "\\textasciitilde{}"},
                                    {'^', "\\textasciicircum{}"},
                                    {'<', "\\textless{}"},
                                    {'>', "\\textgreater{}"},
                                    {'|', "\\textbar{}"},
                                    {'`', "\\textasciigrave{}"}});
  constexpr std::string_view plus_minus = "±";
  for (auto at = out.find(plus_minus); at != std::string::npos; at = out.find(plus_minus, at)) {
    out.replace(at, plus_minus.size(), "$\\pm$");
  }
  return out;
}

std::string escape_html(std::string_view text) {
  return replaced(text,
                  {{'&', "&amp;"}, {'<', "&lt;"}, {'>', "&gt;"}, {'"', "&quot;"}, {'\'', "&#39;"}});
}

std::string escape_csv(std::string_view text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool formula = first != std::string_view::npos && text.find_first_of("=+-@") == first;
  const std::string field = (formula ? "'" : "") + replaced(text, {{'"', "\"\""}});
  return field.find_first_of(",;\"") == std::string::npos ? field : '"' + field + '"';
}

std::string escape_gnuplot(std::string_view text) {
  return '\'' + replaced(text, {{'\'', "''"}}) + '\'';
}

std::size_t display_width(std::string_view text) {
  // fmt pads by display width, so the padding that it adds gives the width away.
  const std::size_t room = 2 * text.size() + 1;
  return room - (fmt::formatted_size("{:<{}}", text, room) - text.size());
}

}  // namespace beliefbench::report
