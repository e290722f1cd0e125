#include "report/render/gate_summary.hpp"

#include <fmt/format.h>

#include "report/render/cells.hpp"
#include "report/render/escape.hpp"

namespace beliefbench::report {
namespace {

Table findings_table(const GateResult& gate, Finding::Kind kind, const char* title) {
  constexpr std::size_t most_rows = 100;  // A comment on a pull request has a limited size.
  Table table{title, {"what", "metric", "base", "head", "change"}, {}, {}, 2};
  for (const Finding& one : gate.findings) {
    if (one.kind != kind || table.rows.size() == most_rows) continue;
    table.rows.push_back({{one.subject}, {one.metric}, {one.base}, {one.head}, {one.change}});
  }
  if (const std::size_t all = gate.count(kind); all > most_rows) {
    table.notes.push_back(fmt::format("And {} more.", all - most_rows));
  }
  return table;
}

}  // namespace

std::string markdown_summary(const GateResult& gate) {
  const std::size_t regressions = gate.count(Finding::Kind::regression);
  std::string text = fmt::format(
      "### Beliefbench: {}\n\n{} compared: {} worse, {} better, {} changed within the threshold.\n",
      regressions == 0 ? "no regression" : counted(regressions, "regression"),
      counted(gate.findings.size(), "figure"), regressions, gate.count(Finding::Kind::improvement),
      gate.count(Finding::Kind::tolerated));
  for (const Table& table : {findings_table(gate, Finding::Kind::regression, "Worse"),
                             findings_table(gate, Finding::Kind::improvement, "Better")}) {
    if (!table.rows.empty()) text += '\n' + markdown_text({table});
  }
  GateResult steady = gate;
  std::erase_if(steady.findings, [](const Finding& one) {
    return one.metric != "time" && one.metric != "instructions";
  });
  for (const Table& table : {findings_table(gate, Finding::Kind::tolerated, "Quality"),
                             findings_table(steady, Finding::Kind::unchanged, "Speed")}) {
    if (table.rows.empty()) continue;
    text += fmt::format("\n<details><summary>{}, within bounds</summary>\n\n{}\n</details>\n",
                        table.title, markdown_text({table}));
  }
  if (!gate.notes.empty()) text += '\n';
  for (const std::string& note : gate.notes) text += "- " + escape_markdown(note) + '\n';
  return text;
}

}  // namespace beliefbench::report
