// The tables that a report can be shown as.
#pragma once

#include <string>
#include <vector>

#include "report/model/published.hpp"
#include "report/model/report.hpp"
#include "report/render/table.hpp"

namespace beliefbench::report {

struct ViewOptions {
  std::vector<std::string> metrics;  // Empty: the main ones.
  std::string against;               // The label that differences refer to. Empty: the leader.
  Published published;
};

// One for each contest: methods by metrics, with the first metric's paired difference and speed.
std::vector<Table> summary_tables(const Report& report, const ViewOptions& options);
// One for each metric: methods by data sets, with the mean rank.
std::vector<Table> rank_tables(const Report& report, const ViewOptions& options);
// One for each contest: the paired difference in every metric.
std::vector<Table> paired_tables(const Report& report, const ViewOptions& options);
// The data sets, with their sizes and classes.
std::vector<Table> data_tables(const Report& report, const ViewOptions& options);
// The summaries; and the ranks in the first metric, where there are several contests.
std::vector<Table> overview_tables(const Report& report, const ViewOptions& options);

}  // namespace beliefbench::report
