#include "report/analysis/log_estimates.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/analysis/difference.hpp"
#include "report/analysis/statistics.hpp"

namespace beliefbench::report {

bool is_log_estimate(std::string_view metric) {
  return metric.starts_with("reward_") || metric.starts_with("test_reward_");
}

std::optional<double> log_margin(const Result& result, std::string_view metric) {
  if (!is_log_estimate(metric)) return std::nullopt;
  const Difference own = difference_from_zero(result, metric);
  // Groups that all agree, as when no reward was matched, say nothing about the noise.
  const bool varies = own.standard_error > 2e-6 * std::abs(own.mean);
  if (!own.counts_rows || !own.testable() || !varies) return std::nullopt;
  return own.margin(significance);
}

std::string log_doubt(const Comparison& comparison, const Entry& leader, std::string_view metric) {
  if (!is_log_estimate(metric)) return "";
  constexpr double fewest_rounds = 100;
  constexpr double fewest_rewards = 50;
  const std::string prefix = metric.starts_with("test_") ? "test_" : "";
  const bool replay = metric == "reward_replay";
  const std::string size = replay ? "replay_rounds" : prefix + "effective_sample_size";
  const auto shortage = [&](const Entry& entry, const std::string& count, const char* what,
                            double least) -> std::string {
    if (!entry.has(count) || entry.mean(count) >= least) return "";
    return fmt::format("{} has {} {}, and a verdict needs {}", entry.label, what,
                       std::floor(entry.mean(count)), least);
  };
  for (const Entry& entry : comparison.entries) {
    std::string doubt = shortage(
        entry, size, replay ? "a replay of length" : "an effective sample of", fewest_rounds);
    if (!doubt.empty()) return doubt;
  }
  const std::string weight = prefix + "mean_weight";
  if (leader.has(weight) && (leader.mean(weight) < 0.5 || leader.mean(weight) > 2)) {
    return fmt::format("the weights of {} average {:.2f}, where 1 is expected", leader.label,
                       leader.mean(weight));
  }
  return shortage(leader, prefix + "effective_rewards", "an effective number of rewards of",
                  fewest_rewards);
}

}  // namespace beliefbench::report
