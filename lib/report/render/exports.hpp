// A report's figures for other programs, unrounded.
#pragma once

#include <string>

#include "report/render/views.hpp"

namespace beliefbench::report {

// One line for each result and metric. Without chosen metrics, all of them.
std::string csv_text(const Report& report, const ViewOptions& options);

// github-action-benchmark's customSmallerIsBetter. An accuracy is turned into its error, and a
// result with an unfinished run is left out.
std::string github_benchmark_text(const Report& report, const ViewOptions& options);

}  // namespace beliefbench::report
