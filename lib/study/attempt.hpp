#pragma once

#include <functional>

#include "report/model/report.hpp"
#include "study/tool.hpp"

namespace beliefbench::study {

// Does a piece of a run's work. An exception, or a number in the outcome that is not finite,
// becomes the run's status.
void attempt(report::Run& run, const std::function<void()>& work);

report::Timing timing_of(const Stopwatch& stopwatch, const Method& method);

}  // namespace beliefbench::study
