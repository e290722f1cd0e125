#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace beliefbench {

// Bad options or bad input: exit status 2. The message names the cause and the remedy.
class InputError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// A method's numbers left the finite range: its run is reported as diverged.
class Diverged : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> message, Args&&... args) {
  throw InputError(fmt::format(message, std::forward<Args>(args)...));
}

}  // namespace beliefbench
