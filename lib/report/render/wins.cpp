// The tables of --view wins.
#include <fmt/format.h>

#include "core/error.hpp"
#include "report/model/metrics.hpp"
#include "report/render/cells.hpp"
#include "report/render/sentences.hpp"
#include "report/render/views.hpp"

namespace beliefbench::report {
namespace {

// A row and a column for each method, with no cells yet.
Table method_matrix(const Ranking& ranking, std::string_view what) {
  Table table{fmt::format("{} on {}: {}", metric_label(ranking.metric),
                          counted(ranking.datasets.size(), "data set"), what),
              {"method"},
              {},
              {}};
  for (const RankedMethod& method : ranking.methods) {
    table.header.push_back(method.name);
    table.rows.push_back({{method.name}});
  }
  return table;
}

Table wins_table(const Ranking& ranking, const std::string& against) {
  const RankedMethod& reference = ranking.reference(against);
  Table table = method_matrix(ranking, "significant wins / losses of the row against the column");
  table.header.push_back("ratio to " + reference.name);
  table.header.emplace_back("mean rank");
  for (std::size_t i = 0; const RankedMethod& method : ranking.methods) {
    std::vector<Cell>& row = table.rows[i++];
    for (const RankedMethod& rival : ranking.methods) {
      const Record record = significant_record(ranking, method, rival);
      row.push_back({&rival == &method ? "-" : fmt::format("{} / {}", record.wins, record.losses)});
    }
    const std::optional<double> ratio = mean_ratio(ranking, method, reference);
    row.push_back({ratio ? fmt::format("{:.3f}", *ratio) : "-"});
    row.push_back({fmt::format("{:.2f}", method.mean_rank)});
  }
  const std::size_t used = ratio_datasets(ranking, reference).size();
  table.notes.push_back(
      used == ranking.datasets.size()
          ? "Ratios are geometric means."
          : fmt::format("Ratios are geometric means over the {} on which all means are above 0.",
                        counted(used, "data set")));
  for (const Comparison* comparison : ranking.datasets) {
    const std::string note =
        seeds_only_note(verdict(*comparison, ranking.metric).rivals, ranking.metric);
    if (note.empty()) continue;
    table.notes.push_back(note);
    break;
  }
  return table;
}

Table wilcoxon_table(const Ranking& ranking) {
  Table table = method_matrix(ranking, "p-values of Wilcoxon's test, with Holm's correction");
  const PairwiseTests tests(ranking);
  for (std::size_t row = 0; row < ranking.methods.size(); ++row) {
    for (std::size_t column = 0; column < ranking.methods.size(); ++column) {
      table.rows[row].push_back({row == column ? "-" : p_text(tests.adjusted_p(row, column))});
    }
  }
  table.notes.push_back(ranking_sentence(ranking));
  return table;
}

}  // namespace

std::vector<Table> wins_tables(const Report& report, const ViewOptions& options) {
  const std::vector<Comparison> all = comparisons(report);
  std::vector<Table> tables;
  for (const std::string& metric : shown_metrics(all, options)) {
    const Ranking ranking = rank_methods(all, metric);
    if (ranking.methods.size() > 1) {
      tables.push_back(wins_table(ranking, options.against));
      if (ranking.datasets.size() > 1) tables.push_back(wilcoxon_table(ranking));
    }
    if (options.metrics.empty()) break;
  }
  if (tables.empty()) {
    refuse("--view wins needs two methods that ran on every data set; --data chooses among those");
  }
  return tables;
}

}  // namespace beliefbench::report
