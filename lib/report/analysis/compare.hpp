// The regression gate: is the head worse than the base?
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/analysis/figures.hpp"
#include "report/analysis/thresholds.hpp"

namespace beliefbench::report {

struct Finding {
  enum class Kind : std::uint8_t { regression, improvement, tolerated, unchanged };

  Kind kind = Kind::unchanged;
  std::string subject;
  std::string metric;
  std::string base;
  std::string head;
  std::string change;
};

struct Comparison {
  std::vector<Finding> findings;
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t count(Finding::Kind kind) const;
};

// Throws InputError where the two cannot be compared: other data, seeds or units.
Comparison compare(const Figures& base, const Figures& head, const Thresholds& thresholds);

// A summary for a pull request.
std::string markdown_summary(const Comparison& comparison);

}  // namespace beliefbench::report
