#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace beliefbench::bandit {

// What a policy has seen: one pull for each round. In a pool only the chosen row is kept.
struct History {
  std::vector<std::uint32_t> rows;
  std::vector<std::uint32_t> arms;
  std::vector<float> rewards;
  std::size_t buffer_size = 0;
  std::size_t phase_start = 0;   // Pulls from here on are new: no retraining has seen them.
  std::size_t regime_start = 0;  // Pulls before it predate the last detected shift.
  double stale_evidence = 0;     // How many fresh pulls all those together are worth.

  [[nodiscard]] std::size_t size() const { return rows.size(); }
  // The buffer is the latest pulls.
  [[nodiscard]] std::size_t buffer_start() const { return size() - std::min(size(), buffer_size); }
  // How many of the buffer's pulls predate the shift.
  [[nodiscard]] std::size_t stale() const {
    return regime_start - std::min(regime_start, buffer_start());
  }
  [[nodiscard]] double stale_weight() const {
    return stale() == 0 ? 1 : std::min(1.0, stale_evidence / static_cast<double>(stale()));
  }
};

}  // namespace beliefbench::bandit
