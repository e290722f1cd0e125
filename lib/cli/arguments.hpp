#pragma once

#include <cstdint>
#include <limits>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::cli {

// What was typed for each flag, by its name without dashes. A switch that is on holds "true".
// The getters throw InputError on a value that does not fit.
struct Arguments {
  using Values = std::map<std::string, std::vector<std::string>, std::less<>>;

  Values typed;
  Values fallback = {};  // From an experiment file, for the flags that were not typed.

  [[nodiscard]] bool has(std::string_view name) const { return !all(name).empty(); }
  // One entry each time the flag appears, or for each positional argument.
  [[nodiscard]] const std::vector<std::string>& all(std::string_view name) const;
  // all(), split at commas, without repeats. The name of an existing file is never split.
  [[nodiscard]] std::vector<std::string> list(std::string_view name) const;

  // These read the flag's last appearance.
  [[nodiscard]] std::string text(std::string_view name, std::string_view otherwise = {}) const;
  [[nodiscard]] bool on(std::string_view name) const;
  [[nodiscard]] std::optional<std::size_t> count(
      std::string_view name, double least = 0,
      double most = std::numeric_limits<float>::max()) const;
  // The position of the value in `words`.
  [[nodiscard]] std::optional<std::size_t> choice(std::string_view name,
                                                  const std::vector<std::string>& words) const;
};

}  // namespace beliefbench::cli
