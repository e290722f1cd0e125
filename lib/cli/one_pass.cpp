#include "cli/one_pass.hpp"

#include "cli/attempt.hpp"
#include "online/run.hpp"

namespace beliefbench::cli {
namespace {

struct Passenger {
  std::size_t job = 0;
  report::Run run;
  std::unique_ptr<online::Run> learner;
};

void each_running(std::vector<Passenger>& passengers, const std::function<void(Passenger&)>& step) {
#pragma omp parallel for schedule(dynamic, 1)
  for (Passenger& one : passengers) {
    if (one.run.status != report::Status::ok) continue;
    attempt(one.run, [&] { timed(one.run.timing, [&] { step(one); }); });
  }
}

std::vector<Passenger> make_pass(const Plan& plan, std::size_t source, Ledger& ledger) {
  std::vector<Passenger> passengers;
  for (const std::size_t job : ledger.pending()) {
    if (plan.cell_of(job).source == source) passengers.push_back({job, {}, {}});
  }
  data::BlockSource& blocks = *plan.sources[source].blocks;
  each_running(passengers, [&](Passenger& one) {
    const GridCell& cell = plan.cell_of(one.job);
    one.run.seed = plan.jobs[one.job].seed;
    one.learner = std::make_unique<online::Run>(std::get<online::Method>(cell.method.kind),
                                                cell.options, blocks.shape().classes, one.run.seed);
  });
  std::size_t rows = 0;
  while (const data::Examples* block = blocks.next()) {
    each_running(passengers, [&](Passenger& one) { one.learner->consume(*block); });
    ledger.progress().count_rows(rows += block->size());
  }
  each_running(passengers,
               [&](Passenger& one) { one.run.outcome = one.learner->finish(blocks.tests()); });
  return passengers;
}

}  // namespace

void run_in_one_pass(Plan& plan, std::size_t source, Ledger& ledger) {
  Source& input = plan.sources[source];
  while (true) {
    try {
      std::vector<Passenger> passengers = make_pass(plan, source, ledger);
      input.describe(input.blocks->description());
      for (Passenger& one : passengers) ledger.record(one.job, std::move(one.run));
      return;
    } catch (const data::LateClasses& late) {
      data::LoadOptions load = plan.load;
      load.classes = late.classes;
      input.blocks = data::open_blocks(input.argument, load, plan.stream);
    }
  }
}

}  // namespace beliefbench::cli
