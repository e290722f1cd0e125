// The details of a column's encoding, once its kind is known.
#include <algorithm>
#include <bit>
#include <cmath>

#include "data/features/cells.hpp"
#include "data/features/profile.hpp"
#include "data/formats/categories.hpp"
#include "data/formats/numbers.hpp"

namespace beliefbench::data {
namespace {

constexpr std::size_t unpooled_values = 100;
constexpr std::size_t most_late_values = 1000;  // In a column whose sample needed no pooling.
constexpr std::size_t fewest_buckets = 256;
constexpr std::size_t most_buckets = 16'384;

void fit_number(const ColumnSample& sample, Column& column) {
  const Profile& profile = sample.profile;
  const auto [unit, with_unit] = profile.main_unit();
  // One cell with a unit among plain numbers is a stray word.
  const std::size_t least = profile.numbers.empty() ? 1 : 3;
  if (with_unit >= least && (profile.numbers.empty() || unit.size() > 1 || sample.kind_given))
    column.unit = unit;
  column.duration = profile.durations >= least;
  column.flags_missing = profile.present() > 0 && 2 * profile.present() < profile.rows;
  if (profile.words.empty() && offset_of(profile.numbers) == 0) return;
  std::vector<double> values;
  for (const SampleRecord& row : sample.records.head().sample) {
    if (const auto value = read_number(column, row.cells[sample.index])) values.push_back(*value);
  }
  std::ranges::sort(values);
  column.offset = offset_of(values);
}

// The most frequent 100 values stay if they occur three times, and so does any other that is not
// rare.
void fit_category(const ColumnSample& sample, Column& column) {
  column.most_values = most_late_values;
  if (sample.profile.distinct <= unpooled_values) return;
  Categories values;
  std::vector<std::pair<std::size_t, std::uint32_t>> counts;
  for (const SampleRecord& row : sample.records.head().sample) {
    const std::uint32_t value =
        values.number(is_missing(row.cells[sample.index]) ? "?" : row.cells[sample.index]);
    if (value == counts.size()) counts.emplace_back(0, value);
    ++counts[value].first;
  }
  std::ranges::stable_sort(counts, std::greater(), &std::pair<std::size_t, std::uint32_t>::first);
  const std::size_t not_rare = std::max<std::size_t>(10, sample.records.head().sample.size() / 500);
  Names& frequent = column.frequent.emplace();
  for (const auto& [count, value] : counts) {
    if (count >= (frequent.size() < unpooled_values ? 3 : not_rare))
      frequent.push_back(values.names()[value]);
  }
}

// About one bucket for each word or pair that recurs: the others teach nothing.
void fit_text(const ColumnSample& sample, Column& column) {
  std::unordered_map<std::uint64_t, std::size_t> counts;
  std::vector<std::uint64_t> hashes;
  std::size_t recurring = 0;
  for (const SampleRecord& row : sample.records.head().sample) {
    hash_words(row.cells[sample.index], hashes);
    for (const std::uint64_t hash : hashes) recurring += ++counts[hash] == 2 ? 1 : 0;
  }
  column.buckets = static_cast<std::uint32_t>(
      std::clamp(std::bit_ceil(recurring), fewest_buckets, most_buckets));
}

DateOrder find_date_order(const ColumnSample& sample) {
  std::size_t only_day_first = 0;
  std::size_t only_month_first = 0;
  const SampleRecord* ambiguous = nullptr;
  for (const SampleRecord& row : sample.records.head().sample) {
    const auto day_first = parse_time(row.cells[sample.index], DateOrder::day_first);
    const auto month_first = parse_time(row.cells[sample.index], DateOrder::month_first);
    if (day_first.has_value() != month_first.has_value())
      ++(day_first ? only_day_first : only_month_first);
    if (ambiguous == nullptr && day_first && month_first && day_first->local != month_first->local)
      ambiguous = &row;
  }
  // Those who write dates with dots put the day first.
  if (only_day_first + only_month_first == 0 && ambiguous != nullptr &&
      ambiguous->cells[sample.index].find('.') > 2) {
    sample.records.ask(
        fmt::format("{}, {}: {} could have the day or the month first; choose with --date-order "
                    "day-first or --date-order month-first, "
                    "or use --categorical {} or --ignore {}",
                    sample.records.place(ambiguous->line), sample.title,
                    excerpt(ambiguous->cells[sample.index]), sample.index + 1, sample.index + 1));
  }
  return only_month_first > only_day_first ? DateOrder::month_first : DateOrder::day_first;
}

void fit_time(const ColumnSample& sample, DateOrder order, Column& column) {
  column.date_order = order != DateOrder::unknown ? order : find_date_order(sample);
  std::vector<double> seconds;
  for (const SampleRecord& row : sample.records.head().sample) {
    const std::optional<Moment> moment = read_time(column, row.cells[sample.index]);
    if (!moment) continue;
    column.has_date = column.has_date || moment->has_date;
    // Databases write a plain date with the time 00:00:00.
    column.has_clock =
        column.has_clock || (moment->has_clock &&
                             (!moment->has_date || std::fmod(moment->local, seconds_per_day) != 0));
    seconds.push_back(moment->utc());
  }
  if (seconds.empty()) {
    refuse("{}: {} holds no times, but {}; write them as 2024-01-31 14:30", sample.records.file(),
           sample.title, excerpt(column.example));
  }
  std::ranges::sort(seconds);
  column.offset = seconds[seconds.size() / 2];
}

}  // namespace

void fit_column(const ColumnSample& sample, DateOrder order, Column& column) {
  if (column.kind == Kind::number) fit_number(sample, column);
  if (column.kind == Kind::category) fit_category(sample, column);
  if (column.kind == Kind::text) fit_text(sample, column);
  if (column.kind == Kind::time) fit_time(sample, order, column);
}

}  // namespace beliefbench::data
