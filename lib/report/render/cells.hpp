// Numbers as tables show them.
#pragma once

#include <string>
#include <string_view>

#include "report/analysis/contest.hpp"
#include "report/render/table.hpp"

namespace beliefbench::report {

// "39,073"
std::string count_text(std::size_t count);
// "1 seed", "3 seeds"
std::string counted(std::size_t count, std::string_view noun);
// In the unit of metric_title().
std::string value_text(std::string_view metric, double value, bool with_sign = false);

// "16.20 ± 0.10", strong for a leader that is ahead of all others; or how the runs ended.
Cell estimate_cell(const Contest& contest, const Entrant& entrant, std::string_view metric);
// "+0.50 [+0.21, +0.79]": the paired difference and its 95% interval.
Cell difference_cell(const Entrant& entrant, const Entrant* reference, std::string_view metric);
// Examples a CPU second: "1.2 M".
Cell speed_cell(const Result& result);

}  // namespace beliefbench::report
