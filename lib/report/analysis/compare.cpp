#include "report/analysis/compare.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"
#include "report/model/metrics.hpp"
#include "report/render/cells.hpp"
#include "report/render/escape.hpp"
#include "report/render/table.hpp"

namespace beliefbench::report {
namespace {

// A run this short is timed with cold caches and a processor that is still waking up. From one
// process to the next it can take half as long again, for all seeds alike.
constexpr double short_run_seconds = 0.005;
constexpr double short_run_noise = 0.75;

void require_same_data(const Figures& base, const Figures& head) {
  for (const auto& [key, dataset] : base.datasets) {
    const auto twin = head.datasets.find(key);
    if (twin == head.datasets.end() || twin->second.same_streams(dataset)) continue;
    const std::vector<std::string> options =
        varying_options({&dataset.stream, &twin->second.stream});
    refuse("cannot compare: the two reports read {} {}", dataset.name,
           options.empty() ? "from different data" : "with different --" + join(options, ", --"));
  }
  const auto shared = [&](const Subject& one) {
    return std::ranges::any_of(head.subjects, [&](const Subject& other) {
      return other.tool == one.tool && other.dataset == one.dataset;
    });
  };
  if (base.subjects.empty()) refuse("cannot compare: the base holds no result");
  if (!head.subjects.empty() && std::ranges::none_of(base.subjects, shared)) {
    refuse("cannot compare: the two reports have no tool and data set in common");
  }
}

// By options; failing that by name, so that a changed default is judged by its results.
const Subject* counterpart(const Subject& subject, const Figures& figures) {
  const Subject* namesake = nullptr;
  for (const Subject& other : figures.subjects) {
    if (other.tool != subject.tool || other.dataset != subject.dataset) continue;
    if (other.method == subject.method && other.options == subject.options) return &other;
    if (other.name == subject.name) namesake = &other;
  }
  return namesake;
}

// Over the base's seeds. Empty if the subject lacks one of them.
std::optional<double> mean_quality(const Subject& subject, const std::string& metric,
                                   const Subject& base) {
  const auto by_seed = subject.quality.find(metric);
  if (by_seed == subject.quality.end()) return std::nullopt;
  std::vector<double> values;
  for (const auto& entry : base.quality.at(metric)) {
    if (!by_seed->second.contains(entry.first)) return std::nullopt;
    values.push_back(by_seed->second.at(entry.first));
  }
  return estimate(values).mean;
}

Finding judge_quality(const Subject& base, const Subject& head, const std::string& metric,
                      const Thresholds& thresholds) {
  double before = mean_quality(base, metric, base).value_or(0);
  const std::optional<double> from_runs = mean_quality(head, metric, base);
  double after = from_runs.value_or(0);
  // A file states its means beside its runs. Should they disagree, the worse change counts.
  const bool stated = base.seeds == head.seeds && base.failure.empty() &&
                      base.stated_means.contains(metric) && !head.stated_means.empty();
  const bool vanished = !from_runs || (stated && !head.stated_means.contains(metric));
  if (stated && !vanished &&
      as_loss(metric, head.stated_means.at(metric) - base.stated_means.at(metric)) >
          as_loss(metric, after - before)) {
    before = base.stated_means.at(metric);
    after = head.stated_means.at(metric);
  }
  const double allowed = thresholds.allowance(base.name, metric, before);
  const auto text = [&](double value) { return fmt::format("{:.6g}", value); };
  if (vanished) {
    const auto kind = std::isinf(allowed) ? Finding::Kind::tolerated : Finding::Kind::regression;
    return {kind, base.name, metric, text(before), "-", "vanished"};
  }
  const double worse = as_loss(metric, after - before);
  const double rounding = 1e-9 * std::abs(before);
  auto kind = std::abs(worse) > rounding ? Finding::Kind::tolerated : Finding::Kind::unchanged;
  if (worse > allowed + rounding) kind = Finding::Kind::regression;
  if (-worse > allowed + rounding) kind = Finding::Kind::improvement;
  return {kind,         base.name,   metric,
          text(before), text(after), fmt::format("{:+.3g}", after - before)};
}

// Repetitions are paired in order: those that ran in turns met the same state of the machine.
std::optional<Finding> judge_time(const Subject& base, const Subject& head,
                                  const Thresholds& thresholds) {
  std::vector<double> before;
  std::vector<double> after;
  std::vector<double> log_ratios;
  for (const auto& [seed, times] : base.times) {
    if (!head.times.contains(seed)) continue;
    const std::vector<double>& twins = head.times.at(seed);
    for (std::size_t i = 0; i < std::min(times.size(), twins.size()); ++i) {
      if (times[i] <= 0 || twins[i] <= 0) continue;
      before.push_back(times[i]);
      after.push_back(twins[i]);
      log_ratios.push_back(std::log(twins[i] / times[i]));
    }
  }
  if (log_ratios.empty()) return std::nullopt;
  const Estimate ratio = trimmed_estimate(log_ratios);
  double noise = ratio.count > 1 ? ratio.margin() : 0;
  const bool one_process = base.times.begin()->second.size() == 1;
  if (one_process && base.run_seconds < short_run_seconds) {
    noise = std::max(noise, std::log1p(short_run_noise));
  }
  const double bar = std::max(noise, std::log1p(thresholds.allowance(base.name, "time", 1)));
  auto kind = Finding::Kind::unchanged;
  if (ratio.mean > bar + 1e-9) kind = Finding::Kind::regression;
  if (ratio.mean < -bar - 1e-9) kind = Finding::Kind::improvement;
  const auto text = [&](const std::vector<double>& times) {
    const double time = median(times);
    return fmt::format("{:.{}f} {}", time, time < 100 ? 2 : 0, base.time_unit);
  };
  return Finding{
      kind,
      base.name,
      "time",
      text(before),
      text(after),
      fmt::format("{:+.1f}% (noise {})", 100 * std::expm1(ratio.mean),
                  ratio.count > 1 || noise > 0 ? fmt::format("{:.1f}%", 100 * std::expm1(noise))
                                               : "unknown")};
}

void judge(Comparison& comparison, const Subject& base, const Subject& head,
           const Thresholds& thresholds) {
  if (base.time_unit != head.time_unit) {
    refuse("cannot compare: {} is timed in {}, then in {}", base.name, base.time_unit,
           head.time_unit);
  }
  if (!std::ranges::includes(head.seeds, base.seeds)) {
    refuse("cannot compare: {} ran on other seeds", base.name);
  }
  if (base.options != head.options) {
    comparison.notes.push_back(
        fmt::format("{} ran with another {}.", base.name,
                    join(varying_options({&base.options, &head.options}), ", ")));
  }
  for (const auto& entry : base.quality) {
    comparison.findings.push_back(judge_quality(base, head, entry.first, thresholds));
  }
  if (base.times.empty() || std::isinf(thresholds.allowance(base.name, "time", 1))) return;
  if (base.machine != head.machine || base.machine.empty()) {
    add_once(comparison.notes,
             fmt::format("Times were not judged: they come from '{}' and from '{}'.", base.machine,
                         head.machine));
  } else if (const auto finding = judge_time(base, head, thresholds)) {
    comparison.findings.push_back(*finding);
  }
}

Table findings_table(const Comparison& comparison, Finding::Kind kind, const char* title) {
  constexpr std::size_t most_rows = 100;  // A comment on a pull request has a limited size.
  Table table{title, {"what", "metric", "base", "head", "change"}, {}, {}, 2};
  for (const Finding& one : comparison.findings) {
    if (one.kind != kind || table.rows.size() == most_rows) continue;
    table.rows.push_back({{one.subject}, {one.metric}, {one.base}, {one.head}, {one.change}});
  }
  if (const std::size_t all = comparison.count(kind); all > most_rows) {
    table.notes.push_back(fmt::format("And {} more.", all - most_rows));
  }
  return table;
}

}  // namespace

std::size_t Comparison::count(Finding::Kind kind) const {
  return static_cast<std::size_t>(std::ranges::count(findings, kind, &Finding::kind));
}

Comparison compare(const Figures& base, const Figures& head, const Thresholds& thresholds) {
  require_same_data(base, head);
  Comparison comparison;
  std::set<const Subject*> judged;
  for (const Subject& subject : base.subjects) {
    const Subject* twin = counterpart(subject, head);
    judged.insert(twin);
    if (twin == nullptr) {
      comparison.findings.push_back(
          {Finding::Kind::regression, subject.name, "all", "", "-", "vanished"});
    } else if (twin->failure.empty()) {
      judge(comparison, subject, *twin, thresholds);
    }
  }
  for (const Subject& subject : head.subjects) {
    if (!subject.failure.empty()) {
      comparison.findings.push_back(
          {Finding::Kind::regression, subject.name, "all", "", "-", subject.failure});
    } else if (!judged.contains(&subject)) {
      comparison.notes.push_back(subject.name + " is new.");
    }
  }
  for (const std::string& pattern : thresholds.unused()) {
    comparison.notes.push_back(fmt::format("The threshold '{}' matches nothing.", pattern));
  }
  return comparison;
}

std::string markdown_summary(const Comparison& comparison) {
  const std::size_t regressions = comparison.count(Finding::Kind::regression);
  std::string text = fmt::format(
      "### Beliefbench: {}\n\n{} compared: {} worse, {} better, {} changed within the threshold.\n",
      regressions == 0 ? "no regression" : counted(regressions, "regression"),
      counted(comparison.findings.size(), "figure"), regressions,
      comparison.count(Finding::Kind::improvement), comparison.count(Finding::Kind::tolerated));
  for (const Table& table : {findings_table(comparison, Finding::Kind::regression, "Worse"),
                             findings_table(comparison, Finding::Kind::improvement, "Better")}) {
    if (!table.rows.empty()) text += '\n' + markdown_text({table});
  }
  Comparison steady = comparison;
  std::erase_if(steady.findings, [](const Finding& one) { return one.metric != "time"; });
  for (const Table& table : {findings_table(comparison, Finding::Kind::tolerated, "Quality"),
                             findings_table(steady, Finding::Kind::unchanged, "Time")}) {
    if (table.rows.empty()) continue;
    text += fmt::format("\n<details><summary>{}, within bounds</summary>\n\n{}\n</details>\n",
                        table.title, markdown_text({table}));
  }
  if (!comparison.notes.empty()) text += '\n';
  for (const std::string& note : comparison.notes) text += "- " + escape_markdown(note) + '\n';
  return text;
}

}  // namespace beliefbench::report
