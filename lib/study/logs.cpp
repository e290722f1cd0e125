#include "study/logs.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "evaluation/decisions.hpp"
#include "study/scheduler.hpp"

namespace beliefbench::study {
namespace {

bool needs_labels(const Setting& setting) {
  return static_cast<bool>(std::get<policies::Method>(setting.method->kind).train_offline);
}

}  // namespace

std::shared_ptr<const evaluation::ModelledLog> SharedLog::modelled(std::uint64_t seed) {
  if (log_.shape({}).ordered) seed = 0;
  const std::scoped_lock lock(mutex_);
  if (const auto found = by_seed_.find(seed); found != by_seed_.end()) return found->second;
  // Seeds are taken in ascending waves.
  if (by_seed_.size() > most_streams_in_wave) by_seed_.erase(by_seed_.begin());
  auto made = std::make_shared<const evaluation::ModelledLog>(log_, seed);
  return by_seed_[seed] = std::move(made);
}

// A pool's rows hold products of features, which are far more than the columns that the user sees.
const Setting* SharedLog::adapted(const Setting* given) {
  const Setting& setting = *given;
  if (!log_.is_pool() || setting.method->role != Method::Role::built_in ||
      setting.method->option("covariance") == nullptr || setting.options.has("covariance"))
    return given;
  settings_.emplace_back(setting).options.values["covariance"] = "auto";
  return &settings_.back();
}

void open_bandit_source(const StudySpec& spec, Source& source) {
  std::vector<std::string> warnings;
  if (data::is_log(source.argument, spec.load, spec.log)) {
    if (!spec.rewards.empty()) refuse("--rewards is for a table of all arms' rewards, not a log");
    if (spec.model || !spec.save_model.empty() || !spec.predictions.empty())
      refuse("--save-model, --load-model and --predictions are not for logs; see --decisions");
    std::unique_ptr<data::Log> log =
        data::open_log(source.argument, spec.load, spec.log, spec.stream);
    source.log = std::make_shared<SharedLog>(*log);
    source.dataset = std::move(log);
  } else if (spec.max_weight) {
    refuse("--max-weight is for a log, and {} is none; see --action", source.argument);
  } else if (!spec.rewards.empty()) {
    if (spec.model) refuse("--load-model cannot go on with a table of --rewards");
    source.dataset = data::load_reward_table(source.argument, spec.load, spec.rewards);
  } else {
    source.dataset = data::load_unless_log(source.argument, spec.load, warnings);
  }
  source.describe(source.dataset->description());
  source.entry.warnings.insert(source.entry.warnings.begin(), warnings.begin(), warnings.end());
}

bool suits(const StudySpec& spec, const Setting& setting, Source& source) {
  if (!source.log) return setting.method->role != Method::Role::log_baseline;
  if (setting.options.is("task", "pool"))
    refuse("--task pool makes rounds from labelled rows, and {} is a log", source.entry.name);
  if (!needs_labels(setting)) return true;
  const std::string problem = setting.method->name() + " needs labels, which a log lacks";
  if (std::ranges::all_of(spec.settings, [](const Setting& other) {
        return other.method->is_baseline() || needs_labels(other);
      }))
    throw InputError(problem);
  add_once(source.entry.warnings, problem + ", so it is left out");
  return false;
}

void plan_decisions(Plan& plan, bool shared) {
  const StudySpec& spec = plan.spec;
  if (spec.decisions.empty()) return;
  if (shared || spec.shard || !spec.checkpoint.empty())
    refuse("--decisions writes one whole run; leave out --mpi, --shard and --checkpoint");
  const auto is_own = [](const GridCell& cell) { return !cell.method().is_baseline(); };
  const auto own = std::ranges::count_if(plan.cells, is_own);
  if (own > 1 || plan.sources.size() > 1)
    refuse("--decisions writes one run; choose one --data and one --method, with one setting");
  // Without a method, it is the uniform baseline's, which comes last.
  const GridCell& cell = own == 1 ? *std::ranges::find_if(plan.cells, is_own) : plan.cells.back();
  if (needs_labels(*cell.setting)) refuse("--decisions: {} plays no rounds", cell.label);
  plan.decisions_job = static_cast<std::size_t>(&cell - plan.cells.data()) * spec.seeds;
}

DecisionsFile::DecisionsFile(const Plan& plan, std::size_t job) : cell_(plan.cell_of(job)) {
  if (plan.decisions_job != job) return;
  file_.emplace(plan.spec.decisions);
  evaluation::DecisionLog log{writer(), {}, plan.spec.decisions.extension() == ".vw"};
  for (const auto& [name, rows] : plan.sources[cell_.source].entry.classes)
    log.arms.push_back(name);
  auto& policy = std::get<policies::Method>(writing_.emplace(cell_.method()).kind);
  policy = evaluation::logging_decisions(policy, log);
}

const Method& DecisionsFile::method() const { return writing_ ? *writing_ : cell_.method(); }

std::function<void(std::string_view)> DecisionsFile::writer() {
  if (!file_) return {};
  return [this](std::string_view text) {
    pending_ += text;
    if (file_ && pending_.size() > 1U << 18U) file_->write(std::exchange(pending_, {}));
  };
}

void DecisionsFile::commit() {
  if (!file_) return;
  file_->write(pending_);
  file_->commit();
}

RunResult run_log_job(const Plan& plan, std::size_t job, RunContext& context) {
  const GridCell& cell = plan.cell_of(job);
  const std::uint64_t seed = plan.jobs[job].seed;
  DecisionsFile decisions(plan, job);
  evaluation::LogRunOptions options{.write_decisions = decisions.writer()};
  if (plan.spec.max_weight) options.max_weight = *plan.spec.max_weight;
  if (cell.method().role == Method::Role::log_baseline)
    options.candidate = evaluation::Candidate::logging;
  if (cell.method().role == Method::Role::baseline)
    options.candidate = evaluation::Candidate::uniform;
  RunResult result = evaluation::run_on_log(
      std::get<policies::Method>(cell.method().kind), cell.options,
      *plan.sources[cell.source].log->modelled(seed), seed, options, context);
  decisions.commit();
  return result;
}

}  // namespace beliefbench::study
