// A study's jobs on logs, and the one whose decisions are written.
#pragma once

#include <deque>
#include <map>
#include <mutex>
#include <optional>

#include "core/atomic_file.hpp"
#include "evaluation/log_run.hpp"
#include "study/plan.hpp"

namespace beliefbench::study {

// Models a log once for all the jobs that see the same rounds. Thread-safe.
class SharedLog {
 public:
  explicit SharedLog(const data::Log& log) : log_(log) {}

  [[nodiscard]] std::shared_ptr<const evaluation::ModelledLog> modelled(std::uint64_t seed);
  // The setting as it applies to this log. Valid as long as both are, and not thread-safe.
  const Setting* adapted(const Setting* given);

 private:
  const data::Log& log_;
  std::deque<Setting> settings_;
  std::mutex mutex_;
  std::map<std::uint64_t, std::shared_ptr<const evaluation::ModelledLog>> by_seed_;
};

// Opens a bandit's source as a log, a table of rewards or labelled rows, and describes it.
void open_bandit_source(const StudySpec& spec, Source& source);
// Whether the setting has a place on the source. Throws InputError if it was asked for in vain.
bool suits(const StudySpec& spec, const Setting& setting, Source& source);
// Sets Plan::decisions_job. Throws InputError unless the study has one such run.
void plan_decisions(Plan& plan, bool shared);

// The file of --decisions, if it is this job's to write. It appears only on commit().
class DecisionsFile {
 public:
  // `plan` must outlive this.
  DecisionsFile(const Plan& plan, std::size_t job);

  // The job's method, which writes this file as it plays a stream.
  [[nodiscard]] const Method& method() const;
  [[nodiscard]] std::function<void(std::string_view)> writer();
  void commit();

 private:
  const GridCell& cell_;
  std::optional<AtomicFile> file_;
  std::string pending_;
  std::optional<Method> writing_;
};

// For a job whose source is a log.
RunResult run_log_job(const Plan& plan, std::size_t job, RunContext& context);

}  // namespace beliefbench::study
