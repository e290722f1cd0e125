#include "data/logs/table_log.hpp"

#include <algorithm>

#include "data/io/unicode.hpp"
#include "data/logs/outcome_table.hpp"

namespace beliefbench::data {
namespace {

std::optional<std::size_t> column_called(const Records& records, const std::string& name) {
  const std::vector<Field>& fields = records.head().fields;
  const auto found = std::ranges::find(fields, lower_case(name),
                                       [](const Field& field) { return lower_case(field.name); });
  if (name.empty() || found == fields.end()) return std::nullopt;
  return static_cast<std::size_t>(found - fields.begin());
}

// Moves the names of the actions' columns from the log's options to those of the actions' table.
void share_column_options(const Records& log, LoadOptions& options, const Records& items,
                          LoadOptions& item_options) {
  for (const auto list : {&LoadOptions::ignore, &LoadOptions::categorical, &LoadOptions::numeric,
                          &LoadOptions::text, &LoadOptions::time}) {
    std::erase_if(options.*list, [&](const std::string& name) {
      if (!column_called(items, name)) return false;
      (item_options.*list).push_back(name);
      return !column_called(log, name);
    });
  }
}

// The column that is called as the log's column of actions is; else the first, apart from the
// nameless row numbers that pandas writes.
std::size_t key_column(const Records& items, const std::string& action_name) {
  const std::vector<Field>& fields = items.head().fields;
  const bool numbered = fields.size() > 2 && fields[0].name.empty() && !fields[1].name.empty();
  const std::size_t key = column_called(items, action_name).value_or(numbered ? 1 : 0);
  items.note(fmt::format("the actions are named in column {}", key + 1));
  return key;
}

void read_items(const std::string& path, const Records& log, std::size_t action_column,
                LoadOptions& options, LogEncoding& encoding) {
  LoadOptions own;
  own.encoding = options.encoding;
  own.date_order = options.date_order;
  own.large_sample = true;
  Mapping& mapping = encoding.actions;
  mapping.classes = Categories(options.exact_labels);
  std::unique_ptr<Records> records = open_table_or_vw(path, own, mapping).records;
  if (!records) refuse("{}: --action-features needs a table with a row for each action", path);
  share_column_options(log, options, *records, own);
  const std::size_t key = key_column(*records, log.head().fields[action_column].name);
  OutcomeTable table(std::move(records), own, key, {}, mapping);
  const std::vector<Column>& columns = table.encoder().schema().columns;
  while (table.next()) {
    const std::string_view name = table.cell(key);
    if (is_missing(name)) table.fail(key, "the action is missing");
    if (mapping.classes.find(name))
      table.fail(key, fmt::format("the action {} has a row already; keep one", excerpt(name)));
    bool described = false;
    for (std::size_t i = 0; i < columns.size(); ++i)
      described = described || (columns[i].makes_features() && !is_missing(table.cell(i)));
    if (!described) table.fail(key, fmt::format("the action {} has no features", excerpt(name)));
    table.encode(encoding.items);
  }
  table.finish();
  encoding.items.features.features = mapping.features;
  encoding.items.prescaled = table.encoder().prescaled();
  encoding.contexts.classes = mapping.classes;
}

class TableRounds final : public RoundSource {
 public:
  TableRounds(std::unique_ptr<Records> records, LoadOptions options, std::size_t action,
              std::vector<std::size_t> outcomes, std::string items_file, LogEncoding& encoding)
      : action_(action),
        outcomes_(std::move(outcomes)),
        items_file_(std::move(items_file)),
        classes_(encoding.contexts.classes),
        table_(std::move(records), std::move(options), action, outcomes_, encoding.contexts) {
    const Schema& schema = table_.encoder().schema();
    encoding.has_propensities = outcomes_.size() == 2;
    encoding.prescaled = table_.encoder().prescaled();
    encoding.contexts.notes.add(fmt::format(
        "a log with the action in {}, the reward in {}{}", schema.title(action),
        schema.title(outcomes_[0]),
        encoding.has_propensities ? ", the probability in " + schema.title(outcomes_[1]) : ""));
  }

  bool read(RawRounds& rounds) override {
    if (!table_.next()) return false;
    const std::string_view action = table_.cell(action_);
    if (is_missing(action))
      table_.fail(action_, "the action is missing; fill it in, or remove the row");
    if (!items_file_.empty() && !classes_.find(action)) {
      table_.fail(action_, fmt::format("the action {} has no features; give it a row in {}",
                                       excerpt(action), items_file_));
    }
    const double reward = table_.outcome(0, "reward");
    const double propensity = outcomes_.size() == 2 ? table_.outcome(1, "probability") : 0;
    if (outcomes_.size() == 2 && !is_probability(propensity)) {
      table_.fail(outcomes_[1], fmt::format("the probability {} is outside (0, 1]",
                                            excerpt(table_.cell(outcomes_[1]))));
    }
    table_.encode(rounds.contexts);
    rounds.end_round(reward, propensity);
    return true;
  }

  void continue_with(const std::string& path) override { table_.continue_with(path); }
  void finish() override { table_.finish(); }

 private:
  std::size_t action_;
  std::vector<std::size_t> outcomes_;  // The reward's column, then the probability's if given.
  std::string items_file_;
  const Categories& classes_;
  OutcomeTable table_;
};

}  // namespace

std::unique_ptr<RoundSource> table_rounds(std::unique_ptr<Records> records, LoadOptions options,
                                          const LogOptions& log, LogEncoding& encoding) {
  if (log.action.empty() || log.reward.empty())
    refuse("{}: a log in a table needs both --action and --reward", records->file());
  const std::size_t action = find_column(*records, log.action, "--action");
  std::vector outcomes = {find_column(*records, log.reward, "--reward")};
  if (!log.propensity.empty())
    outcomes.push_back(find_column(*records, log.propensity, "--propensity"));
  if (std::ranges::count(outcomes, action) > 0 || std::ranges::count(outcomes, outcomes[0]) > 1)
    refuse("{}: --action, --reward and --propensity need different columns", records->file());
  encoding.contexts.classes = Categories(options.exact_labels);
  if (!log.action_features.empty())
    read_items(log.action_features, *records, action, options, encoding);
  return std::make_unique<TableRounds>(std::move(records), std::move(options), action,
                                       std::move(outcomes), log.action_features, encoding);
}

}  // namespace beliefbench::data
