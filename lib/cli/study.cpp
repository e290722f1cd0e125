#include "cli/study.hpp"

#include <fmt/format.h>
#include <omp.h>

#include <algorithm>
#include <thread>

#include "cli/cluster.hpp"
#include "cli/console.hpp"
#include "cli/grid.hpp"
#include "cli/one_pass.hpp"
#include "cli/scheduler.hpp"
#include "kernels/targets.hpp"
#include "report/analysis/verdict.hpp"

namespace beliefbench::cli {
namespace {

constexpr double most_threads = 1024;

void print_notes(const report::Dataset& entry) {
  for (const std::string& note : entry.notes) print_note(entry.name + ": " + note);
}

void warn_of_idle_options(const Tool& tool, const Plan& plan, const Arguments& arguments) {
  for (const Flag& flag : method_flags(tool)) {
    const auto uses = [&](const GridCell& cell) { return cell.options.has(flag.name); };
    if (arguments.typed.contains(flag.name) && std::ranges::none_of(plan.cells, uses)) {
      print_note(fmt::format("warning: --{} has no effect with the other settings", flag.name));
    }
  }
}

void warn_of_weak_methods(const report::Report& report) {
  for (const std::string& line : report::baseline_warnings(report)) print_note("warning: " + line);
}

// Applies --threads and --simd, and returns the thread count.
int set_up_processor(const Arguments& arguments, const Transport* mpi) {
  int threads = omp_get_max_threads();
  if (mpi != nullptr) {
    // Ranks that are not bound to cores all see the whole machine.
    const auto cores = static_cast<int>(std::thread::hardware_concurrency());
    threads = std::clamp(cores / mpi->ranks_on_this_machine(), 1, threads);
  }
  if (const auto asked = arguments.count("threads", 1, most_threads))
    threads = static_cast<int>(*asked);
  omp_set_num_threads(threads);
  if (arguments.has("simd")) kernels::use_simd_target(arguments.text("simd"));
  return threads;
}

std::unique_ptr<Checkpoint> open_checkpoint(const Arguments& arguments) {
  if (!arguments.has("checkpoint")) return nullptr;
  return std::make_unique<Checkpoint>(arguments.text("checkpoint"));
}

}  // namespace

void assist_study(const Tool& tool, const Arguments& arguments, Transport& mpi) {
  const int threads = set_up_processor(arguments, &mpi);
  const std::unique_ptr<Checkpoint> checkpoint = open_checkpoint(arguments);
  follow_rank_zero(mpi, make_plan(tool, arguments), checkpoint.get(), threads);
}

report::Report run_study(const Tool& tool, const Arguments& arguments, Transport* mpi) {
  const bool quiet = arguments.on("quiet");
  const int threads = set_up_processor(arguments, mpi);
  const std::unique_ptr<Checkpoint> checkpoint = open_checkpoint(arguments);
  Plan plan = make_plan(tool, arguments);
  warn_of_idle_options(tool, plan, arguments);
  Ledger ledger(plan, checkpoint.get(), quiet);
  for (std::size_t i = 0; i < plan.sources.size(); ++i) {
    if (plan.sources[i].blocks) run_in_one_pass(plan, i, ledger);
    ledger.progress().erase();
    if (!quiet) print_notes(plan.sources[i].entry);
  }
  if (mpi != nullptr) {
    lead_ranks(*mpi, plan, ledger, threads);
  } else {
    run_pending(plan, ledger, threads);
  }
  report::Report report = std::move(ledger).report(threads);
  warn_of_weak_methods(report);
  return report;
}

int exit_status(const report::Report& report) {
  const auto sound = [](const report::Result& one) { return one.runs.empty() || one.complete(); };
  return std::ranges::all_of(report.results, sound) ? 0 : 1;
}

}  // namespace beliefbench::cli
