// Several reports as one, and part of one.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/model/report.hpp"

namespace beliefbench::report {

struct SavedReport {
  std::string source;
  Report report;
};

// One name for the tools whose results can be compared with each other.
std::string tool_family(const std::string& tool);

// The runs of one tool, method, options and stream become one result, so that the shards of a study
// give the report of the whole. Nothing unlike is mixed: namesake data sets with other streams get
// the difference added to their names, and a result that contradicts an earlier one gets the
// option "report", which names its source.
Report merge(const std::vector<SavedReport>& reports);

// "2/3" for each shard that the others lack.
std::vector<std::string> missing_shards(const std::vector<SavedReport>& reports);

// An empty list keeps everything.
struct Selection {
  std::vector<std::string> datasets;
  std::vector<std::string> methods;
  // Option and value. A result stays if it lacks the option or has one of the values named for it.
  std::vector<std::pair<std::string, std::string>> options;
};

// Throws InputError on a name that none of the reports has.
void select(std::vector<SavedReport>& reports, const Selection& selection);

}  // namespace beliefbench::report
