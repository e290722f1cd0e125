// Numbers as tables show them.
#pragma once

#include <string>
#include <string_view>

#include "report/analysis/verdict.hpp"
#include "report/render/table.hpp"

namespace beliefbench::report {

// "39,073"
std::string count_text(std::size_t count);
// "1 seed", "3 seeds"
std::string counted(std::size_t count, std::string_view noun);
// "0.031", "2.4e-07"
std::string p_text(double p);

// "16.20 ± 0.10", strong for the `winner`; or how the runs ended.
Cell estimate_cell(const Entry& entry, std::string_view metric, const Entry* winner);
// "+0.50 [+0.21, +0.79]": the paired difference and its interval, as far as they are known.
Cell difference_cell(const Entry& entry, const Contrasts& all, std::string_view metric);
// Rounds a CPU second, from a metric in nanoseconds: "1.2 M".
Cell speed_cell(const Result& result, std::string_view metric);

}  // namespace beliefbench::report
