#pragma once

#include <functional>

#include "report/model/report.hpp"

namespace beliefbench::cli {

// Does a piece of a run's work. An exception, or a number in the outcome that is not finite,
// becomes the run's status.
void attempt(report::Run& run, const std::function<void()>& work);

// Adds the time that `work` takes. Its CPU time is the calling thread's; or, for work on several
// threads, `process_share` of the whole process's.
void timed(report::Timing& timing, const std::function<void()>& work, double process_share = 0);

}  // namespace beliefbench::cli
