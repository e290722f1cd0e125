// What a TableEncoder tells of its work.
#include <algorithm>

#include "data/features/table_encoder.hpp"

namespace beliefbench::data {

std::vector<ColumnDescription> TableEncoder::describe() const {
  std::vector<ColumnDescription> columns;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const Column& column = schema_.columns[i];
    const std::size_t pools =
        column.kind == Kind::category && states_[i].first != no_feature ? 1 : 0;
    columns.push_back({column.name, name_of(column.kind),
                       i == schema_.label ? unlabelled_ : tallies_[i].missing, column.example,
                       column.fixed_features() + states_[i].features.size() + pools});
  }
  return columns;
}

void TableEncoder::add_notes(const LoadOptions& options, Notes& notes) const {
  Names one_hot;
  Names pooled;
  Names texts;
  Names times;
  Names centred;
  Names flagged;
  Names respelled;
  Names missing;
  std::size_t missing_cells = 0;
  for (std::size_t i = 0; i < states_.size(); ++i) {
    const Column& column = schema_.columns[i];
    const ColumnTally& tally = tallies_[i];
    if (!column.makes_features()) continue;
    const auto add = [&](Names& list, bool applies, const auto& what) {
      if (applies) list.push_back(fmt::format("{} in {}", what, schema_.title(i)));
    };
    const Categories& values = states_[i].values;
    add(one_hot, values.size() > 0, fmt::format("{} values", values.size()));
    add(pooled, tally.pooled > 0, fmt::format("{} cells", tally.pooled));
    add(texts, column.kind == Kind::text, fmt::format("{} features", column.buckets));
    add(times, column.kind == Kind::time,
        excerpt(column.example) +
            (column.date_order == DateOrder::month_first ? " (month first)" : ""));
    add(centred, column.kind == Kind::number && column.offset != 0, column.offset);
    add(flagged, column.flags_missing, "one");
    add(respelled, !tally.respelled.empty(), tally.respelled);
    for (const Categories::Merge& merge : values.merges())
      add(respelled, true, data::describe(merge));
    add(missing, tally.missing > 0, tally.missing);
    missing_cells += tally.missing;
    if (!tally.unreadable.empty())
      notes.warn(fmt::format("cells of {} that are no times count as missing, such as {}",
                             schema_.title(i), tally.unreadable));
  }
  const auto note = [&](const char* start, const Names& list, std::size_t most) {
    if (!list.empty()) notes.add(start + brief_list(list, most));
  };
  note("one-hot encoded: ", one_hot, 30);
  note("rare values, pooled into one feature: ", pooled, 12);
  note("text, as hashed words and word pairs: ", texts, 12);
  note("times, as a trend and cycles of weekday and hour: ", times, 12);
  note("subtracted to keep small differences: ", centred, 12);
  note("features that flag a missing cell: ", flagged, 12);
  note("read ", respelled, 4);
  if (!missing.empty()) {
    notes.add(
        fmt::format("missing cells, imputed as the median or as a category of their own: {} ({})",
                    missing_cells, brief_list(missing)));
  }
  if (unlabelled_ > 0) notes.add(fmt::format("rows without a label, skipped: {}", unlabelled_));

  if (schema_.order) notes.add("rows sorted by " + schema_.title(schema_.order->first));
  if (without_order_ > 0)
    notes.warn(fmt::format("rows without a value for --order-by, put first: {}", without_order_));
  std::vector<std::size_t> dates;
  for (const std::size_t i : other_columns_) {
    if (schema_.columns[i].has_date) dates.push_back(i);
  }
  const auto unsorted = [&](std::size_t i) {
    return tallies_[i].steps_back > (options.test_file.empty() ? 0U : 1U);
  };
  if (options.expects_time_order && !schema_.order && !dates.empty() &&
      std::ranges::all_of(dates, unsorted)) {
    notes.warn(fmt::format(
        "--split time keeps the file's order, but {} is not ascending; --order-by {} sorts by it",
        schema_.title(dates[0]), dates[0] + 1));
  }
}

}  // namespace beliefbench::data
