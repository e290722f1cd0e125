#include "cli/ledger.hpp"

#include <fmt/format.h>

#include "cli/console.hpp"
#include "cli/environment.hpp"
#include "report/render/cells.hpp"

namespace beliefbench::cli {

Ledger::Ledger(const Plan& plan, const Checkpoint* checkpoint, bool quiet)
    : plan_(&plan),
      checkpoint_(checkpoint),
      runs_(plan.jobs.size()),
      pending_(restore(quiet)),
      progress_(pending_.size(), !quiet) {}

std::vector<std::size_t> Ledger::restore(bool quiet) {
  std::vector<std::size_t> pending;
  for (std::size_t job = 0; job < runs_.size(); ++job) {
    std::optional<report::Run> saved;
    if (checkpoint_ != nullptr) saved = checkpoint_->load_run(plan_->identity_of(job));
    if (saved) {
      runs_[job] = std::move(*saved);
    } else {
      pending.push_back(job);
    }
  }
  if (checkpoint_ == nullptr || quiet) return pending;
  const std::size_t restored = runs_.size() - pending.size();
  if (restored > 0) {
    print_note(fmt::format("checkpoint: {} of {} runs are done", restored, runs_.size()));
  }
  if (const std::size_t saved = checkpoint_->saved_runs(); saved > restored && !plan_->shard) {
    print_note(fmt::format("checkpoint: not using {} of other options, other data or another build",
                           report::counted(saved - restored, "saved run")));
  }
  return pending;
}

RunContext Ledger::context_for(std::size_t job) {
  RunContext context = resumable_context(*plan_, job, checkpoint_);
  context.progress = [this, job](double fraction) { progress_.advance(job, fraction); };
  return context;
}

void Ledger::record(std::size_t job, report::Run run) {
  // We only wait while another process works, so our own CPU time would flatter it.
  if (plan_->cell_of(job).method.external) run.timing.cpu_seconds = run.timing.wall_seconds;
  // Divergence would happen again. A failure may not, so the next attempt repeats the run.
  if (checkpoint_ != nullptr && run.status != report::Status::failed) {
    checkpoint_->save_run(plan_->identity_of(job), run);
  }
  if (run.status != report::Status::ok) {
    progress_.erase();
    print_note(fmt::format("{}: {}: {}", plan_->name_of(job), status_name(run.status), run.error));
  }
  runs_[job] = std::move(run);
  progress_.finish(job);
}

report::Report Ledger::report(int threads) && {
  progress_.erase();
  report::Report report{plan_->tool, environment(threads), plan_->shard, {}, {}};
  for (const Source& source : plan_->sources) report.datasets.push_back(source.entry);
  for (const GridCell& cell : plan_->cells) {
    report.results.push_back(
        {report.datasets[cell.source].name, cell.method.spec().name, cell.options, {}});
  }
  for (std::size_t job = 0; job < runs_.size(); ++job) {
    report.results[plan_->jobs[job].cell].runs.push_back(std::move(runs_[job]));
  }
  return report;
}

RunContext resumable_context(const Plan& plan, std::size_t job, const Checkpoint* checkpoint) {
  RunContext context;
  if (checkpoint == nullptr) return context;
  const std::string identity = plan.identity_of(job);
  context.saved_state = checkpoint->load_state(identity);
  context.save_state = [checkpoint, identity](std::string_view state) {
    checkpoint->save_state(identity, state);
  };
  return context;
}

}  // namespace beliefbench::cli
