#include "cli/scheduler.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include "cli/attempt.hpp"

namespace beliefbench::cli {
namespace {

constexpr int most_streams_in_wave = 8;

using StreamKey = std::pair<std::size_t, std::uint64_t>;  // Source and seed.

StreamKey stream_key(const Plan& plan, std::size_t job) {
  return {plan.cell_of(job).source, plan.jobs[job].seed};
}

bool is_parallel(const Plan& plan, std::size_t job) {
  const Method& method = plan.cell_of(job).method;
  return plan.stream.consumer == data::Consumer::bandit && !method.external &&
         !report::is_baseline(method.spec().name);
}

// Made by the first job that needs it, while the others wait.
struct SharedStream {
  std::mutex mutex;
  std::optional<data::Stream> stream;
};

class Workers {
 public:
  explicit Workers(const Plan& plan) : plan_(&plan) {}

  void work(const Desk& desk, int threads, int threads_each) {
    const int count = threads / threads_each;
    if (threads_each == 1) {
#pragma omp parallel num_threads(count)
      take_jobs(desk, 1, 0);
    } else {
      // Plain threads, each the head of its own OpenMP team: a nested team would be started
      // afresh for every parallel loop.
      std::vector<std::future<void>> others;
      const auto body = [&] { take_jobs(desk, threads_each, 1.0 / count); };
      for (int i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, body));
      body();
    }
  }

 private:
  void take_jobs(const Desk& desk, int threads, double process_share) {
    while (true) {
      std::unique_lock lock(mutex_);
      const std::optional<Ticket> ticket = desk.take();
      if (!ticket) return;
      if (std::exchange(wave_, ticket->wave) != ticket->wave) streams_.clear();
      std::shared_ptr<SharedStream>& slot = streams_[stream_key(*plan_, ticket->job)];
      if (!slot) slot = std::make_shared<SharedStream>();
      const std::shared_ptr<SharedStream> shared = slot;
      lock.unlock();

      const std::size_t job = ticket->job;
      report::Run run;
      run.seed = plan_->jobs[job].seed;
      attempt(run, [&] {
        const data::Stream& stream = made(*shared, job);
        RunContext context = desk.context_for(job);
        context.threads = threads;
        const GridCell& cell = plan_->cell_of(job);
        run.shifts = stream.shifts;
        timed(
            run.timing,
            [&] { run.outcome = cell.method.run(cell.options, stream, run.seed, context); },
            process_share);
      });
      desk.record(job, std::move(run));
    }
  }

  const data::Stream& made(SharedStream& shared, std::size_t job) const {
    const std::scoped_lock lock(shared.mutex);
    const auto [source, seed] = stream_key(*plan_, job);
    if (!shared.stream) shared.stream = plan_->sources[source].dataset->stream(plan_->stream, seed);
    return *shared.stream;
  }

  const Plan* plan_;
  std::mutex mutex_;
  std::size_t wave_ = 0;
  std::map<StreamKey, std::shared_ptr<SharedStream>> streams_;
};

}  // namespace

std::vector<Ticket> issue_tickets(const Plan& plan, const std::vector<std::size_t>& jobs,
                                  int threads) {
  std::map<StreamKey, std::size_t> waves;
  for (const std::size_t job : jobs) waves[stream_key(plan, job)] = 0;
  const auto width = static_cast<std::size_t>(std::min(threads, most_streams_in_wave));
  for (std::size_t i = 0; auto& [key, wave] : waves) wave = i++ / width;
  std::vector<Ticket> tickets;
  tickets.reserve(jobs.size());
  for (const std::size_t job : jobs) tickets.push_back({job, waves[stream_key(plan, job)]});
  std::ranges::stable_sort(tickets, {}, &Ticket::wave);
  return tickets;
}

Desk desk_of(Ledger& ledger, std::function<std::optional<Ticket>()> take) {
  return {.take = std::move(take),
          .context_for = [&](std::size_t job) { return ledger.context_for(job); },
          .record = [&](std::size_t job, report::Run run) { ledger.record(job, std::move(run)); }};
}

std::size_t parallel_jobs(const Plan& plan, const std::vector<std::size_t>& jobs) {
  return static_cast<std::size_t>(
      std::ranges::count_if(jobs, [&](std::size_t job) { return is_parallel(plan, job); }));
}

void work_at(const Desk& desk, const Plan& plan, int threads, int threads_each) {
  Workers(plan).work(desk, threads, threads_each);
}

void run_pending(const Plan& plan, Ledger& ledger, int threads) {
  std::vector<std::size_t> jobs = ledger.pending();
  std::erase_if(jobs,
                [&](std::size_t job) { return !plan.sources[plan.cell_of(job).source].dataset; });
  std::vector<Ticket> tickets = issue_tickets(plan, jobs, threads);
  // The last few jobs would leave cores idle. Those that can use them wait, and get several each.
  const auto cores = static_cast<std::size_t>(threads);
  std::size_t tail = parallel_jobs(plan, jobs) % cores;
  if (2 * tail > cores) tail = 0;
  for (auto end = tickets.end(), at = end;
       tickets.end() - end < static_cast<std::ptrdiff_t>(tail);) {
    if (is_parallel(plan, (--at)->job)) std::rotate(at, at + 1, end--);
  }

  std::size_t next = 0;
  std::size_t end = tickets.size() - tail;
  const Desk desk =
      desk_of(ledger, [&] { return next < end ? std::optional(tickets[next++]) : std::nullopt; });
  Workers workers(plan);
  workers.work(desk, threads, 1);
  end = tickets.size();
  if (tail > 0) workers.work(desk, threads, static_cast<int>(cores / tail));
}

}  // namespace beliefbench::cli
