#pragma once

#include <chrono>
#include <cstddef>
#include <map>
#include <mutex>

namespace beliefbench::cli {

// One line on standard error, redrawn in place and erased at the end. Thread-safe.
class Progress {
 public:
  // Nothing is drawn unless `wanted` and standard error is a terminal.
  Progress(std::size_t jobs, bool wanted);
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;
  ~Progress() { erase(); }

  void advance(std::size_t job, double fraction_done);
  void finish(std::size_t job);
  // For a stream of unknown length, in place of the bar.
  void count_rows(std::size_t rows);
  // Makes way for a note. The next update draws the line again.
  void erase();

 private:
  using Clock = std::chrono::steady_clock;

  // Ten times a second at most.
  bool is_due();
  void draw();

  std::size_t jobs_;
  bool visible_;
  bool drawn_ = false;
  std::size_t finished_ = 0;
  std::map<std::size_t, double> running_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_ = start_;
  std::mutex mutex_;
};

}  // namespace beliefbench::cli
