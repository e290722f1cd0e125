#include "core/stopwatch.hpp"

#include <ctime>

namespace beliefbench {
namespace {

thread_local double charged_seconds = 0;

double seconds_on(clockid_t clock) {
  timespec time{};
  ::clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

Elapsed now() { return {thread_cpu_seconds() + charged_seconds, seconds_on(CLOCK_MONOTONIC)}; }

}  // namespace

double thread_cpu_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

void charge_cpu_seconds(double seconds) { charged_seconds += seconds; }

void Elapsed::add(const std::function<void()>& work) {
  const auto stop = [this, start = now()] {
    const Elapsed end = now();
    cpu_seconds += end.cpu_seconds - start.cpu_seconds;
    wall_seconds += end.wall_seconds - start.wall_seconds;
  };
  try {
    work();
  } catch (...) {
    stop();
    throw;
  }
  stop();
}

}  // namespace beliefbench
