// A run on labels or on a table of rewards, written as the log that it would have left.
#pragma once

#include "policies/method.hpp"

namespace beliefbench::evaluation {

struct DecisionLog {
  std::function<void(std::string_view)> write;  // Is given the text in pieces.
  std::vector<std::string> arms;                // Their names, for CSV.
  bool vw_text = false;  // Otherwise CSV. A pool's rounds are always written as cb_adf text.
};

// The method, with its policy writing each round: the action, its probability, the reward and the
// scaled features. That changes no choice.
policies::Method logging_decisions(policies::Method method, const DecisionLog& log);

}  // namespace beliefbench::evaluation
