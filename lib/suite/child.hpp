#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::suite {

// The child ended, stalled or babbled. The message goes on from "it": "exited with status 3".
class ChildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Another program, talked to over its standard input and output. It shares our standard error.
// Destruction kills it, with whatever it has started.
class Child {
 public:
  // `patience` bounds each wait. Throws std::system_error if the program cannot be started.
  Child(std::vector<std::string> words, std::chrono::duration<double> patience);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  // Queued, and written during the next wait.
  void send(std::string_view text) { unsent_ += text; }
  // These throw ChildError. The line comes without its end.
  std::string read_line();
  [[nodiscard]] bool has_unread() const { return !unread_.empty(); }
  // Closes its input, and returns the rest of its output once it has exited with status 0.
  std::string finish();

 private:
  using Deadline =
      std::chrono::time_point<std::chrono::steady_clock, std::chrono::duration<double>>;

  // Writes or reads a little. False at the end of its output.
  bool exchange(Deadline deadline);
  // How it ended, or nothing for status 0.
  std::optional<std::string> await_exit(Deadline deadline);

  std::chrono::duration<double> patience_;
  pid_t pid_ = -1;
  int input_ = -1;
  int input_reader_ = -1;  // Held open, so that writing to a dead child raises no SIGPIPE.
  int output_ = -1;
  std::string unsent_;
  std::string unread_;
};

}  // namespace beliefbench::suite
