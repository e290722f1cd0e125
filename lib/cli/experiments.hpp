#pragma once

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace beliefbench::cli {

// The name ("bll/table1") and text of each file in bench/experiments.
std::vector<std::pair<std::string, std::string_view>> experiment_files();

}  // namespace beliefbench::cli
