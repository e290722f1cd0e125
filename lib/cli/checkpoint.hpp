// A folder of finished runs, and of the states of unfinished ones.
//
// A file is named by the SHA-256 of its run's identity, so a run of other options, other data or
// another build is never found. It holds three parts: a line with the format's version and the
// SHA-256 of the rest, a line with the identity, and the run as JSON or the method's state.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

#include "report/model/report.hpp"

namespace beliefbench::cli {

// Thread-safe for different identities.
class Checkpoint {
 public:
  // Creates the folder. Throws InputError if it cannot be written.
  explicit Checkpoint(std::filesystem::path folder);

  // A damaged file counts as absent, with a warning.
  [[nodiscard]] std::optional<report::Run> load_run(const std::string& identity) const;
  [[nodiscard]] std::string load_state(const std::string& identity) const;
  // A failure, such as a full disk, is only a warning: the study goes on, in memory.
  void save_run(const std::string& identity, const report::Run& run) const;
  void save_state(const std::string& identity, std::string_view state) const;

  // Of any identity.
  [[nodiscard]] std::size_t saved_runs() const;

 private:
  [[nodiscard]] std::filesystem::path path_of(const std::string& identity,
                                              std::string_view extension) const;

  std::filesystem::path folder_;
};

}  // namespace beliefbench::cli
