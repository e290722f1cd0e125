#include "report/analysis/thresholds.hpp"

#include <fnmatch.h>

#include <cmath>

#include "core/error.hpp"
#include "report/model/json.hpp"

namespace beliefbench::report {
namespace {

constexpr int thresholds_schema = 1;

// These measure speed. A wildcard, which is meant for quality, does not match them.
bool is_cost(std::string_view metric) { return metric == "time" || metric == "instructions"; }

// What follows the subject in "subject:metric", or all of a pattern that has no subject.
std::string metric_part(const std::string& pattern) {
  const std::size_t colon = pattern.rfind(':');
  return colon == std::string::npos ? pattern : pattern.substr(colon + 1);
}

bool rule_matches(const std::string& pattern, const std::string& subject,
                  const std::string& metric) {
  const std::size_t colon = pattern.rfind(':');
  const bool everywhere = colon == std::string::npos;
  if (!everywhere && ::fnmatch(pattern.substr(0, colon).c_str(), subject.c_str(), 0) != 0) {
    return false;
  }
  const std::string wanted = metric_part(pattern);
  return is_cost(metric) ? wanted == metric : ::fnmatch(wanted.c_str(), metric.c_str(), 0) == 0;
}

}  // namespace

Thresholds::Thresholds() : rules_{{"time", 0.1, true, true}, {"instructions", 0.02, true, true}} {}

void Thresholds::add(const std::string& pattern, const std::string& amount) {
  if (amount == "off") {
    rules_.push_back({pattern, INFINITY});
    return;
  }
  const bool relative = amount.ends_with('%');
  if (!relative && is_cost(metric_part(pattern))) {
    refuse("the threshold for {0} is a percentage, as in {0}=10%, not '{1}'", metric_part(pattern),
           amount);
  }
  const OptionSpec spec{.name = "threshold", .help = "", .fallback = ""};
  const auto number =
      std::get<double>(spec.parse(amount.substr(0, amount.size() - (relative ? 1 : 0))));
  rules_.push_back({pattern, relative ? number / 100 : number, relative});
}

void Thresholds::add_file(std::string_view text, std::string_view source) {
  read_json(text, source, "a thresholds file", [&](const Json& json) {
    require_schema(json, thresholds_schema);
    require_known_keys(json, {"schema", "thresholds"});
    for (const auto& item : object_at(json, "thresholds").items()) {
      const Json& amount = item.value();
      add(item.key(), amount.is_string() ? amount.get<std::string>() : amount.dump());
    }
  });
}

double Thresholds::allowance(const std::string& subject, const std::string& metric,
                             double base) const {
  double allowed = 0;
  for (const Rule& rule : rules_) {
    if (!rule_matches(rule.pattern, subject, metric)) continue;
    rule.used = true;
    allowed = rule.relative ? rule.amount * std::abs(base) : rule.amount;
  }
  return allowed;
}

std::vector<std::string> Thresholds::unused() const {
  std::vector<std::string> patterns;
  for (const Rule& rule : rules_) {
    if (!rule.used) patterns.push_back(rule.pattern);
  }
  return patterns;
}

}  // namespace beliefbench::report
