// A table of plain text, and its notations. Each of them escapes what it would otherwise run.
#pragma once

#include <string>
#include <vector>

namespace beliefbench::report {

struct Cell {
  std::string text;
  bool strong = false;
};

struct Table {
  std::string title;
  std::vector<std::string> header;
  std::vector<std::vector<Cell>> rows;
  std::vector<std::string> notes;
  std::size_t label_columns = 1;  // The leading ones, which align left.
  std::vector<std::string> warnings = {};
};

std::string terminal_text(const std::vector<Table>& tables);
std::string markdown_text(const std::vector<Table>& tables);
std::string html_text(const std::vector<Table>& tables);

}  // namespace beliefbench::report
