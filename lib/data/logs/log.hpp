// A bandit's log: for each round a context, the action taken, its probability and its reward.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "data/dataset.hpp"

namespace beliefbench::data {

// Columns are given by name or by number.
struct LogOptions {
  std::string action;
  std::string reward;
  std::string propensity;
  std::string action_features;  // A table with a row for each action.
};

// Consecutive rounds of a stream, scaled. A round has one row, or in a pool one for each action.
struct LoggedRounds {
  Inputs inputs;
  std::vector<std::size_t> starts = {0};  // Round i has the rows from starts[i] to starts[i + 1].
  std::vector<int> actions;               // An arm, or a place among the round's rows.
  std::vector<double> rewards;
  std::vector<double> propensities;  // 0 where the log has none.
  std::vector<std::uint32_t> source_rows;
  bool held_out = false;

  [[nodiscard]] std::size_t size() const { return actions.size(); }
};

// It was opened for one set of stream options, and has no Stream: it is read block by block. In a
// pool, the shape has the one arm that all actions share.
class Log : public Dataset {
 public:
  [[nodiscard]] virtual bool is_pool() const = 0;
  // The most that a round offers.
  [[nodiscard]] virtual int actions() const = 0;
  [[nodiscard]] virtual bool has_propensities() const = 0;
  // Whether the rewards take no more than two values, as clicks and 0/1 costs do.
  [[nodiscard]] virtual bool two_valued() const = 0;
  // The lowest and the highest reward.
  [[nodiscard]] virtual std::pair<double, double> reward_range() const = 0;
  // The online rounds, then the held-out ones. The blocks depend on the seed alone, and not even
  // on that if the shape is ordered. Thread-safe.
  virtual void read(std::uint64_t seed,
                    const std::function<void(const LoggedRounds&)>& take) const = 0;
};

// Whether the options name a log's columns or format, or the file holds Vowpal Wabbit's log text.
bool is_log(const std::string& source, const LoadOptions& options, const LogOptions& log);

// Reads and checks the whole log. Throws InputError.
std::unique_ptr<Log> open_log(const std::string& source, const LoadOptions& options,
                              const LogOptions& log, const StreamOptions& stream);

// load(), but where the columns look like a log's, with a warning that names the options, or with
// that advice after the refusal.
std::unique_ptr<Dataset> load_unless_log(const std::string& source, const LoadOptions& options,
                                         std::vector<std::string>& warnings);

// A table with a column for each arm's reward. Throws InputError.
std::unique_ptr<Dataset> load_reward_table(const std::string& source, const LoadOptions& options,
                                           const std::vector<std::string>& columns);

}  // namespace beliefbench::data
