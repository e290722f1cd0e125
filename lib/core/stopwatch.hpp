#pragma once

#include <functional>

namespace beliefbench {

double thread_cpu_seconds();
// Adds the CPU time that other threads spent for the calling one to what it is timed with.
void charge_cpu_seconds(double seconds);

struct Elapsed {
  double cpu_seconds = 0;
  double wall_seconds = 0;

  // Adds the time that `work` takes, even if it throws.
  void add(const std::function<void()>& work);
  void transfer(auto& archive) { archive(cpu_seconds, wall_seconds); }
};

// The time of a run's three parts.
struct Stopwatch {
  Elapsed tune;
  Elapsed online;
  Elapsed test;
};

}  // namespace beliefbench
