#include "data/logs/stored_log.hpp"

#include <algorithm>

#include "data/logs/outcome_table.hpp"
#include "data/logs/table_log.hpp"
#include "data/logs/vw_log.hpp"

namespace beliefbench::data {
namespace {

class LogStorer {
 public:
  LogStorer(const std::string& source, bool in_one_block) : in_one_block_(in_one_block) {
    log_.description.name = source;
  }

  StoredLog store(const LoadOptions& options, const LogOptions& columns) && {
    const std::unique_ptr<RoundSource> source = open(options, columns);
    read_file(*source);
    if (!options.test_file.empty()) {
      source->continue_with(options.test_file);
      log_.given_test_rows = read_file(*source);
    }
    if (rounds_.size() > 0) end_block();
    source->finish();
    settle_form();
    describe_reading(log_.encoding.contexts, log_.description);
    describe_reading(log_.encoding.actions, log_.description);
    describe_actions();
    return std::move(log_);
  }

 private:
  std::unique_ptr<RoundSource> open(const LoadOptions& options, const LogOptions& columns) {
    const std::string& name = log_.description.name;
    LoadOptions hinted = options;
    hinted.label = columns.action;  // It helps to tell the header.
    OpenFile file = open_table_or_vw(name, hinted, log_.encoding.contexts);
    if (file.records) return table_rounds(std::move(file.records), options, columns, log_.encoding);
    if (options.names_columns() ||
        !(columns.action + columns.reward + columns.propensity + columns.action_features).empty()) {
      refuse(
          "{}: --action, --action-features and the other options about columns are for tables, but "
          "this is Vowpal Wabbit text, which needs none",
          name);
    }
    return vw_rounds(std::move(file.lines.value()), options, log_.encoding);
  }

  // Returns its rounds.
  std::size_t read_file(RoundSource& source) {
    constexpr std::size_t most_values = 32'768;
    std::size_t count = 0;
    for (; source.read(rounds_); ++count) {
      count_round();
      const std::size_t values = rounds_.contexts.features.values.size() +
                                 rounds_.listed.features.values.size() + 4 * rounds_.size();
      if (8 * values > limits::bytes_in_memory()) {
        refuse("{}: its first {} rounds take a quarter of the memory that this process may use{}",
               log_.description.name, rounds_.size(),
               in_one_block_ ? "; a log of any length can be played in its own order" : "");
      }
      if (!in_one_block_ && values >= most_values && log_.description.rows >= prefix_rows)
        end_block();
    }
    if (count == 0) refuse("{}: it holds no rounds", log_.encoding.contexts.origins.back()->name);
    return count;
  }

  void end_block() {
    log_.blocks.append(rounds_);
    log_.order_keys = std::move(rounds_.contexts.order_keys);
    rounds_.contexts.clear();
    rounds_.listed.clear();
    rounds_.starts.resize(1);
    rounds_.rewards.clear();
    rounds_.propensities.clear();
  }

  static void count(std::vector<std::size_t>& counts, std::size_t action) {
    counts.resize(std::max(counts.size(), action + 1));
    ++counts[action];
  }

  void count_round() {
    const double reward = rounds_.rewards.back();
    const bool first = ++log_.description.rows == 1;
    log_.lowest_reward = first ? reward : std::min(reward, log_.lowest_reward);
    log_.highest_reward = first ? reward : std::max(reward, log_.highest_reward);
    if (log_.first_rewards.size() < 3 && std::ranges::count(log_.first_rewards, reward) == 0)
      log_.first_rewards.push_back(reward);

    const auto label = static_cast<std::size_t>(rounds_.contexts.labels.back());
    count(by_label_, label);
    const std::size_t start = rounds_.starts[rounds_.size() - 1];
    const std::size_t listed = rounds_.starts.back() - start;
    fewest_listed_ = first ? listed : std::min(listed, fewest_listed_);
    most_listed_ = std::max(listed, most_listed_);
    only_names_ = only_names_ && log_.encoding.action_lines && has_only_names(start, listed);
    if (only_names_) count(by_name_, rounds_.listed.features.row(start + label).indices[0]);
  }

  // Whether each of these lines has one feature of its own, with the value 1.
  bool has_only_names(std::size_t start, std::size_t listed) {
    named_.assign(listed, false);
    for (std::size_t k = 0; k < listed; ++k) {
      const Row row = rounds_.listed.features.row(start + k);
      if (row.values.size() != 1 || row.values[0] != 1 || row.indices[0] >= listed ||
          named_[row.indices[0]])
        return false;
      named_[row.indices[0]] = true;
    }
    return true;
  }

  void settle_form() {
    const LogEncoding& encoding = log_.encoding;
    log_.most_actions = encoding.action_lines ? most_listed_ : encoding.contexts.classes.size();
    if (encoding.action_lines) {
      const bool fixed = only_names_ && fewest_listed_ == most_listed_;
      log_.form = fixed ? ActionForm::named_lines : ActionForm::lines;
    } else if (encoding.items.size() > 0) {
      log_.form = ActionForm::items;
    } else if (most_listed_ > 0) {
      log_.form = ActionForm::listed_arms;
    }
  }

  void describe_actions() {
    Description& description = log_.description;
    const Categories& classes = log_.encoding.contexts.classes;
    std::vector<std::size_t>& counts = log_.form == ActionForm::named_lines ? by_name_ : by_label_;
    counts.resize(log_.most_actions);
    for (std::size_t i = 0; i < counts.size(); ++i)
      description.classes.emplace_back(fmt::format("line {}", i + 1), counts[i]);
    if (log_.form == ActionForm::named_lines) {
      for (const auto& [key, feature] : log_.encoding.actions.names)
        description.classes[feature].first = key.substr(key.find('|') + 1);
    }
    Names untried;
    for (std::size_t i = 0; const int rank : classes.ranks()) {
      description.classes[static_cast<std::size_t>(rank)] = {classes.names()[i], counts[i]};
      if (counts[i] == 0) untried.push_back(excerpt(classes.names()[i]));
      ++i;
    }
    if (counts.size() < 2)
      refuse("{}: there is only one action; two or more are needed", description.name);
    if (log_.form == ActionForm::arms && counts.size() > 20 && 2 * counts.size() > description.rows)
      refuse("{}: there are {} different actions in {} rounds; is --action right?",
             description.name, counts.size(), description.rows);
    if (!untried.empty()) {
      description.warnings.push_back(
          fmt::format("the log never takes {}; what a policy earns there rests on the reward model "
                      "alone, and IPS counts it as 0",
                      brief_list(untried, 4)));
    }
    for (const Categories::Merge& merge : classes.merges()) {
      description.warnings.push_back(fmt::format(
          "actions merged: read {}; --exact-labels keeps them apart", data::describe(merge)));
    }
  }

  bool in_one_block_;
  StoredLog log_;
  RawRounds rounds_;
  std::vector<std::size_t> by_label_;
  std::vector<std::size_t> by_name_;
  std::size_t fewest_listed_ = 0;
  std::size_t most_listed_ = 0;
  bool only_names_ = true;
  std::vector<bool> named_;
};

}  // namespace

void StoredLog::read(std::size_t block, RawRounds& rounds) const {
  blocks.read(block, rounds);
  // A network needs an input, even if it is always 0.
  rounds.contexts.features.features = std::max<std::size_t>(1, encoding.contexts.features);
  rounds.contexts.prescaled = encoding.prescaled;
  rounds.listed.features.features = encoding.actions.features;
}

StoredLog store_log(const std::string& source, const LoadOptions& options, const LogOptions& log,
                    bool in_one_block) {
  return LogStorer(source, in_one_block).store(options, log);
}

}  // namespace beliefbench::data
