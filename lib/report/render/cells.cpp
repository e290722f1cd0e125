#include "report/render/cells.hpp"

#include <fmt/format.h>

#include <cmath>

#include "report/model/metrics.hpp"

namespace beliefbench::report {

std::string count_text(std::size_t count) { return fmt::to_string(fmt::group_digits(count)); }

std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count_text(count), noun, count == 1 ? "" : "s");
}

std::string value_text(std::string_view metric, double value, bool with_sign) {
  const double shown = shown_value(metric, value);
  const char* sign = with_sign && !std::signbit(shown) ? "+" : "";
  if (std::abs(shown) >= 1e9) return fmt::format("{}{:.2e}", sign, shown);
  int decimals = shown_in_percent(metric) ? 2 : 4;
  if (metric == time_metric || metric == "cumulative_regret") decimals = 1;
  return fmt::format("{}{:.{}f}", sign, shown, decimals);
}

Cell estimate_cell(const Contest& contest, const Entrant& entrant, std::string_view metric) {
  const Result& result = *entrant.result;
  // A mean over the runs that happened to survive would flatter the method.
  for (const Status status : {Status::failed, Status::diverged}) {
    if (const std::size_t count = result.count(status); count > 0) {
      return {fmt::format("{} {}/{}", status_name(status), count, result.runs.size())};
    }
  }
  const Estimate found = estimate(metric_values(result, metric));
  if (found.count == 0) return {"-"};
  if (found.count == 1) return {value_text(metric, found.mean)};
  return {value_text(metric, found.mean) + " ± " + value_text(metric, found.standard_error),
          contest.leader(metric) == &entrant && contest.entrants.size() > 1 &&
              contest.level_with_leader(metric).empty()};
}

Cell difference_cell(const Entrant& entrant, const Entrant* reference, std::string_view metric) {
  if (reference == &entrant) return {};
  if (reference == nullptr || !entrant.result->complete() || !reference->result->complete()) {
    return {"-"};
  }
  const Estimate gap = paired_difference(*entrant.result, *reference->result, metric);
  if (gap.count == 0) return {"-"};
  const auto text = [&](double value) { return value_text(metric, value, true); };
  if (gap.count == 1) return {text(gap.mean)};
  return {fmt::format("{} [{}, {}]", text(gap.mean), text(gap.mean - gap.margin()),
                      text(gap.mean + gap.margin()))};
}

Cell speed_cell(const Result& result) {
  const double nanoseconds = estimate(metric_values(result, time_metric)).mean;
  if (nanoseconds <= 0) return {"-"};
  const double rate = 1e9 / nanoseconds;
  if (rate >= 1e6) return {fmt::format("{:.1f} M", rate / 1e6)};
  return {rate >= 1e3 ? fmt::format("{:.1f} k", rate / 1e3) : fmt::format("{:.1f}", rate)};
}

}  // namespace beliefbench::report
