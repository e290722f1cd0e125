// The regression gate: is the head worse than the base?
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "report/analysis/measurements.hpp"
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

struct GateResult {
  std::vector<Finding> findings;
  std::vector<std::string> notes;

  [[nodiscard]] std::size_t count(Finding::Kind kind) const;
};

// Throws InputError where the two cannot be compared: they have other data, seeds or units, or no
// figure that could be judged.
GateResult run_gate(const Measurements& base, const Measurements& head,
                    const Thresholds& thresholds);

}  // namespace beliefbench::report
