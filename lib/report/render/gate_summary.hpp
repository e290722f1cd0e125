#pragma once

#include <string>

#include "report/analysis/gate.hpp"

namespace beliefbench::report {

// The gate's findings in Markdown, for a pull request.
std::string markdown_summary(const GateResult& gate);

}  // namespace beliefbench::report
