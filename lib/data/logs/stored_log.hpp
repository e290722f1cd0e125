// One pass over a log's files: it checks every round, counts, and keeps the rounds for the runs.
#pragma once

#include "data/logs/log.hpp"
#include "data/logs/raw_log.hpp"
#include "data/logs/spool.hpp"

namespace beliefbench::data {

// What a round's actions are to a policy.
enum class ActionForm : std::uint8_t {
  arms,         // The same in every round, without features.
  named_lines,  // The same, written as cb_adf lines that each hold only the action's name.
  listed_arms,  // Without features, and a round may offer only some.
  items,        // The same in every round, with features from a table.
  lines,        // Each round lists its own, with their features.
};

struct StoredLog {
  Description description;
  LogEncoding encoding;
  ActionForm form = ActionForm::arms;
  // Of RawRounds. The first holds at least prefix_rows rounds, or the whole log.
  Spool blocks;
  std::size_t given_test_rows = 0;
  std::vector<double> order_keys;  // Only with --order-by.
  std::size_t most_actions = 0;
  std::vector<double> first_rewards;  // The first three different ones.
  double lowest_reward = 0;
  double highest_reward = 0;

  void read(std::size_t block, RawRounds& rounds) const;
};

// `in_one_block` is for a log that will not be played in its own order. Throws InputError.
StoredLog store_log(const std::string& source, const LoadOptions& options, const LogOptions& log,
                    bool in_one_block);

}  // namespace beliefbench::data
