// An experiment file: one runner command as JSON, with the published figures that it aims at.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/model/published.hpp"

namespace beliefbench::report {

struct Experiment {
  // By flag name, the values as they would be typed.
  using Flags = std::map<std::string, std::vector<std::string>>;

  std::string source;  // Its name in messages.
  std::string title;
  std::string tool;
  Flags options;
  Flags quick;  // What replaces options in the short version.
  Published published;
};

// Throws InputError.
Experiment parse_experiment(std::string_view text, std::string_view source);

}  // namespace beliefbench::report
