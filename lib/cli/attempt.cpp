#include "cli/attempt.hpp"

#include <algorithm>
#include <cmath>
#include <ctime>

#include "core/error.hpp"

namespace beliefbench::cli {
namespace {

double seconds_on(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

void require_finite(const RunResult& outcome) {
  const auto finite = [](double value) { return std::isfinite(value); };
  for (const auto& [name, value] : outcome.metrics) {
    if (!finite(value)) throw Diverged(name + " is not finite");
  }
  for (const Series* series : {&outcome.curve, &outcome.calibration}) {
    for (const auto& [name, values] : *series) {
      if (!std::ranges::all_of(values, finite)) throw Diverged(name + " is not finite");
    }
  }
}

}  // namespace

void attempt(report::Run& run, const std::function<void()>& work) {
  const auto end = [&](report::Status status, const char* cause) {
    run.status = status;
    run.error = cause;
    run.outcome = {};
  };
  try {
    work();
    require_finite(run.outcome);
  } catch (const Diverged& error) {
    end(report::Status::diverged, error.what());
  } catch (const std::bad_alloc&) {
    end(report::Status::failed, "out of memory");
  } catch (const std::exception& error) {
    end(report::Status::failed, error.what());
  }
}

void timed(report::Timing& timing, const std::function<void()>& work, double process_share) {
  const bool shared = process_share > 0;
  const clockid_t clock = shared ? CLOCK_PROCESS_CPUTIME_ID : CLOCK_THREAD_CPUTIME_ID;
  const double wall = seconds_on(CLOCK_MONOTONIC);
  const double cpu = seconds_on(clock);
  work();
  timing.cpu_seconds += (seconds_on(clock) - cpu) * (shared ? process_share : 1);
  timing.wall_seconds += seconds_on(CLOCK_MONOTONIC) - wall;
}

}  // namespace beliefbench::cli
