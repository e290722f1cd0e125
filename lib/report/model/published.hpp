#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/options.hpp"

namespace beliefbench::report {

struct PublishedResult {
  std::string dataset;
  std::string method;
  Options options;  // The conditions that it holds for, such as the task.
  std::map<std::string, double> metrics;
};

// A paper's figures. Tables show them below ours and never rank the two together.
struct Published {
  std::string citation;
  std::vector<PublishedResult> results;
};

}  // namespace beliefbench::report
