#include "study/scheduler.hpp"

#include <algorithm>
#include <future>
#include <map>
#include <mutex>
#include <utility>

#include "study/attempt.hpp"
#include "study/logs.hpp"
#include "study/run_files.hpp"

namespace beliefbench::study {
namespace {

// The source, the seed, and the rows of a round.
using StreamKey = std::tuple<std::size_t, std::uint64_t, std::size_t>;

StreamKey stream_key(const Plan& plan, std::size_t job) {
  return {plan.cell_of(job).source, plan.jobs[job].seed, plan.cell_of(job).rows_per_round()};
}

bool is_parallel(const Plan& plan, std::size_t job) {
  return plan.spec.stream.consumer == data::Consumer::bandit &&
         plan.cell_of(job).method().role == Method::Role::built_in;
}

// Made by the first job that needs it, while the others wait.
struct SharedStream {
  std::mutex mutex;
  std::optional<data::Stream> stream;
};

class Workers {
 public:
  explicit Workers(const Plan& plan) : plan_(&plan) {}

  void work(const JobQueue& queue, int threads, int threads_each) {
    const int count = threads / threads_each;
    if (threads_each == 1) {
#pragma omp parallel num_threads(count)
      take_jobs(queue, 1);
    } else {
      // Plain threads, each the head of its own OpenMP team: a nested team would be started
      // afresh for every parallel loop.
      std::vector<std::future<void>> others;
      const auto body = [&] { take_jobs(queue, threads_each); };
      for (int i = 1; i < count; ++i) others.push_back(std::async(std::launch::async, body));
      body();
    }
  }

 private:
  void take_jobs(const JobQueue& queue, int threads) {
    while (true) {
      std::unique_lock lock(mutex_);
      const std::optional<QueuedJob> queued = queue.take();
      if (!queued) return;
      if (std::exchange(wave_, queued->wave) != queued->wave) streams_.clear();
      std::shared_ptr<SharedStream>& slot = streams_[stream_key(*plan_, queued->job)];
      if (!slot) slot = std::make_shared<SharedStream>();
      const std::shared_ptr<SharedStream> shared = slot;
      lock.unlock();

      queue.record(queued->job, run_job(queue, queued->job, *shared, threads));
    }
  }

  report::Run run_job(const JobQueue& queue, std::size_t job, SharedStream& shared,
                      int threads) const {
    const GridCell& cell = plan_->cell_of(job);
    report::Run run;
    run.seed = plan_->jobs[job].seed;
    RunContext context;
    RunFiles files(*plan_, job);
    attempt(run, [&] {
      context = queue.context_for(job);
      context.threads = threads;
      if (plan_->sources[cell.source].log) {
        run.outcome = run_log_job(*plan_, job, context);
        return;
      }
      std::unique_lock lock(shared.mutex);
      if (!shared.stream)
        shared.stream =
            plan_->sources[cell.source].dataset->stream(plan_->stream_options(cell), run.seed);
      lock.unlock();
      for (const std::size_t row : shared.stream->shifts)
        run.shifts.push_back(row / cell.rows_per_round());
      DecisionsFile decisions(*plan_, job);
      run.outcome =
          decisions.method().run(cell.options, *shared.stream, run.seed, context, files.hooks());
      decisions.commit();
    });
    if (run.status == report::Status::ok) attempt(run, [&] { files.commit(); });
    run.timing = timing_of(context.stopwatch, cell.method());
    return run;
  }

  const Plan* plan_;
  std::mutex mutex_;
  std::size_t wave_ = 0;
  std::map<StreamKey, std::shared_ptr<SharedStream>> streams_;
};

}  // namespace

std::vector<QueuedJob> order_in_waves(const Plan& plan, const std::vector<std::size_t>& jobs,
                                      int threads) {
  std::map<StreamKey, std::size_t> waves;
  for (const std::size_t job : jobs) waves[stream_key(plan, job)] = 0;
  const auto width = static_cast<std::size_t>(std::min(threads, most_streams_in_wave));
  for (std::size_t i = 0; auto& [key, wave] : waves) wave = i++ / width;
  std::vector<QueuedJob> ordered;
  ordered.reserve(jobs.size());
  for (const std::size_t job : jobs) ordered.push_back({job, waves[stream_key(plan, job)]});
  std::ranges::stable_sort(ordered, {}, &QueuedJob::wave);
  return ordered;
}

JobQueue queue_for(Results& results, std::function<std::optional<QueuedJob>()> take) {
  return {.take = std::move(take),
          .context_for = [&](std::size_t job) { return results.context_for(job); },
          .record = [&](std::size_t job, report::Run run) { results.record(job, std::move(run)); }};
}

std::size_t parallel_jobs(const Plan& plan, const std::vector<std::size_t>& jobs) {
  return static_cast<std::size_t>(
      std::ranges::count_if(jobs, [&](std::size_t job) { return is_parallel(plan, job); }));
}

void work_through(const JobQueue& queue, const Plan& plan, int threads, int threads_each) {
  Workers(plan).work(queue, threads, threads_each);
}

void run_pending(const Plan& plan, Results& results, int threads) {
  std::vector<std::size_t> jobs = results.pending();
  std::erase_if(jobs,
                [&](std::size_t job) { return !plan.sources[plan.cell_of(job).source].dataset; });
  std::vector<QueuedJob> ordered = order_in_waves(plan, jobs, threads);
  // The last few jobs would leave cores idle. Those that can use them wait, and get several each.
  const auto cores = static_cast<std::size_t>(threads);
  std::size_t tail = parallel_jobs(plan, jobs) % cores;
  if (2 * tail > cores) tail = 0;
  for (auto end = ordered.end(), at = end;
       ordered.end() - end < static_cast<std::ptrdiff_t>(tail);) {
    if (is_parallel(plan, (--at)->job)) std::rotate(at, at + 1, end--);
  }

  std::size_t next = 0;
  std::size_t end = ordered.size() - tail;
  const JobQueue queue = queue_for(results, [&] {
    return next < end && !results.cancelled() ? std::optional(ordered[next++]) : std::nullopt;
  });
  Workers workers(plan);
  workers.work(queue, threads, 1);
  end = ordered.size();
  if (tail > 0) workers.work(queue, threads, static_cast<int>(cores / tail));
}

}  // namespace beliefbench::study
