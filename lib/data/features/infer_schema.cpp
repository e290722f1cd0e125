// From a table's sample to its schema: the kinds, the label, and then each kind's details.
#include <algorithm>
#include <array>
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

class SchemaInference {
 public:
  SchemaInference(const Records& records, const LoadOptions& options)
      : records_(records),
        head_(records.head()),
        options_(options),
        given_(head_.fields.size()),
        doubts_(head_.fields.size()) {}

  Schema infer() {
    guess_kinds();
    override_kinds(options_.numeric, "--numeric", Kind::number);
    override_kinds(options_.text, "--text", Kind::text);
    override_kinds(options_.time, "--time", Kind::time);
    override_kinds(options_.categorical, "--categorical", Kind::category);
    override_kinds(options_.ignore, "--ignore", Kind::ignored);
    settle_label();
    if (options_.format.empty() || options_.format == "pairs") find_sentence_pairs();
    keep_a_lone_id();
    settle_decimal_marks();
    if (!options_.order_by.empty()) choose_order();
    for (std::size_t i = 0; i < schema_.columns.size(); ++i) settle(i, schema_.columns[i]);
    if (schema_.order) settle(schema_.order->first, schema_.order->second);
    warn_of_guesses();
    return std::move(schema_);
  }

 private:
  template <class Holds>
  [[nodiscard]] std::vector<std::size_t> columns_where(Holds holds) const {
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < schema_.columns.size(); ++i) {
      if (holds(schema_.columns[i])) found.push_back(i);
    }
    return found;
  }

  [[nodiscard]] std::vector<std::size_t> inputs() const {
    return columns_where(
        [](const Column& column) { return column.makes_features() || column.kind == Kind::id; });
  }

  // An ambiguity that later rows might resolve.
  [[noreturn]] void ask(const std::string& question) const {
    if (head_.whole) throw InputError(question);
    throw SampleTooSmall(question);
  }

  void guess_kinds() {
    const std::size_t width = head_.fields.size();
    for (std::size_t i = 0; i < width; ++i) {
      const Field& field = head_.fields[i];
      const Profile& profile = profiles_.emplace_back(head_, i);
      Column& column = schema_.columns.emplace_back(
          Column{.name = field.name, .declared = field.type == Field::Type::nominal});
      const auto example = std::ranges::find_if(
          head_.sample, [&](auto& row) { return !is_missing_number(row.cells[i]); });
      if (example != head_.sample.end()) column.example = example->cells[i];
      if (profile.filled == 0 && field.name.empty() && (head_.whole || i == 0 || i + 1 == width)) {
        column.kind = Kind::empty;
      } else if (options_.plain_columns) {
        column.kind = column.declared || !profile.mostly_numbers() ? Kind::category : Kind::number;
        given_[i] = true;
      } else {
        Guess guess = guess_kind(profile, field.type);
        column.kind = guess.kind;
        doubts_[i] = std::move(guess.doubt);
      }
    }
  }

  void override_kinds(const Names& names, const char* option, Kind kind) {
    for (const std::string& name : names) {
      const std::size_t i = schema_.find(name, option, records_.file());
      Column& column = schema_.columns[i];
      if (given_[i] && kind != column.kind && kind != Kind::ignored)
        refuse("{}: {} is given two kinds, {} and {}; keep one", records_.file(), schema_.title(i),
               name_of(column.kind), name_of(kind));
      column.kind = kind;
      given_[i] = true;
    }
  }

  void settle_label() {
    choose_label(schema_, profiles_, records_, options_);
    Column& label = schema_.columns[schema_.label];
    const Profile& profile = profiles_[schema_.label];
    const bool any_words =
        label.declared || (given_[schema_.label] && label.kind == Kind::category);
    label.numeric_label =
        !any_words && profile.filled > 0 && 10 * profile.numbers.size() >= 9 * profile.filled;
    label.kind = Kind::label;
    if (inputs().empty())
      refuse("{}: a table needs a label and at least one more column", records_.file());
  }

  [[nodiscard]] bool named_as_sentence(std::size_t column) const {
    static constexpr std::array<std::string_view, 6> stems = {"question", "sentence", "text",
                                                              "string",   "premise",  "hypothesis"};
    const Profile& profile = profiles_[column];
    return 2 * profile.distinct > profile.filled && std::ranges::any_of(stems, [&](auto stem) {
             return profile.lower_name.find(stem) != std::string::npos;
           });
  }

  // Pairs have nothing else but ids, and are of like length, unlike a subject and a body.
  [[nodiscard]] bool are_pairs(std::size_t one, std::size_t other) const {
    if (named_as_sentence(one) && named_as_sentence(other)) return true;
    const auto [shorter, longer] = std::minmax(profiles_[one].tokens, profiles_[other].tokens);
    if (head_.sample.size() >= 20 && longer > 3 * shorter) return false;
    return std::ranges::all_of(inputs(), [&](std::size_t i) {
      const Profile& profile = profiles_[i];
      const bool unnamed_id = profile.lower_name.empty() &&
                              profile.whole_numbers == profile.filled &&
                              2 * profile.distinct > profile.filled;
      return i == one || i == other || schema_.columns[i].kind == Kind::id ||
             profile.is_called_id() || unnamed_id;
    });
  }

  void find_sentence_pairs() {
    const bool forced = options_.format == "pairs";
    std::vector<std::size_t> texts = inputs();
    std::erase_if(texts, [&](std::size_t i) {
      const Kind kind = schema_.columns[i].kind;
      return profiles_[i].mostly_numbers() || kind == Kind::number || kind == Kind::time ||
             !(forced || profiles_[i].is_prose() || named_as_sentence(i));
    });
    if (forced && texts.size() != 2)
      refuse("{}: sentence pairs need two columns of text, not {}; see --ignore", records_.file(),
             texts.size());
    const bool kinds_given = !options_.categorical.empty() || !options_.text.empty();
    if (!forced &&
        (texts.size() != 2 || kinds_given || head_.fields[0].type != Field::Type::undeclared ||
         !are_pairs(texts[0], texts[1])))
      return;
    for (const std::size_t i : inputs()) schema_.columns[i].kind = Kind::ignored;
    for (const std::size_t i : texts) schema_.columns[i].kind = Kind::sentence;
    records_.note("sentence pairs in " + schema_.titles(texts, 2) +
                  "; --format csv would read a table");
  }

  // Without it there would be nothing to learn from.
  void keep_a_lone_id() {
    const std::vector<std::size_t> all = inputs();
    if (!std::ranges::all_of(all,
                             [&](std::size_t i) { return schema_.columns[i].kind == Kind::id; }))
      return;
    for (const std::size_t i : all) {
      const Profile& profile = profiles_[i];
      schema_.columns[i].kind = profile.words.empty() ? Kind::number : Kind::text;
      doubts_[i] = "looks like an id, but there is no other feature";
    }
  }

  void choose_order() {
    const std::size_t i = schema_.find(options_.order_by, "--order-by", records_.file());
    Column key = schema_.columns[i];
    if (key.kind != Kind::number && key.kind != Kind::time) {
      key.kind = profiles_[i].mostly_numbers()
                     ? Kind::number
                     : guess_kind(profiles_[i], Field::Type::undeclared).kind;
    }
    if (key.kind != Kind::number && key.kind != Kind::time) {
      refuse("{}: --order-by needs numbers or times, but {} holds {}", records_.file(),
             schema_.title(i), excerpt(key.example));
    }
    schema_.order.emplace(i, key);
  }

  // The mark that most numbers need, except in a column whose own numbers all need the other.
  void settle_decimal_marks() {
    std::vector<DecimalEvidence> own(profiles_.size());
    DecimalEvidence all;
    for (std::size_t i = 0; i < own.size() && options_.decimal == 0; ++i) {
      if (schema_.columns[i].kind != Kind::number) continue;
      own[i] = decimal_evidence(head_, i, profiles_[i]);
      all.points += own[i].points;
      all.commas += own[i].commas;
    }
    for (std::size_t i = 0; i < own.size() && all.points + all.commas == 0; ++i) {
      if (const SampleRecord* row = own[i].ambiguous) {
        ask(
            fmt::format("{}, column {}: {} could have a decimal comma or a thousands separator; "
                        "choose with --decimal comma or --decimal point",
                        records_.place(row->line), i + 1, excerpt(row->cells[i])));
      }
    }
    const char usual = options_.decimal != 0     ? options_.decimal
                       : all.commas > all.points ? ','
                                                 : '.';
    for (std::size_t i = 0; i < own.size(); ++i) {
      const bool unanimous =
          own[i].points + own[i].commas >= 3 && (own[i].points == 0 || own[i].commas == 0);
      schema_.columns[i].decimal = !unanimous ? usual : own[i].commas > 0 ? ',' : '.';
    }
    if (std::ranges::count(schema_.columns, ',', &Column::decimal) > 0)
      records_.note("decimal commas");
  }

  void settle(std::size_t i, Column& column) const {
    if (column.kind == Kind::number && !options_.plain_columns) settle_number(i, column);
    if (column.kind == Kind::category && !given_[i] && !column.declared) settle_category(i, column);
    if (column.kind == Kind::text) settle_text(i, column);
    if (column.kind == Kind::time) settle_time(i, column);
  }

  void settle_number(std::size_t i, Column& column) const {
    const Profile& profile = profiles_[i];
    const auto [unit, with_unit] = profile.main_unit();
    // One cell with a unit among plain numbers is a stray word.
    const std::size_t least = profile.numbers.empty() ? 1 : 3;
    if (with_unit >= least && (profile.numbers.empty() || unit.size() > 1 || given_[i]))
      column.unit = unit;
    column.duration = profile.durations >= least;
    column.flags_missing = profile.present() > 0 && 2 * profile.present() < profile.rows;
    if (profile.words.empty() && offset_of(profile.numbers) == 0) return;
    std::vector<double> values;
    for (const SampleRecord& row : head_.sample) {
      if (const auto value = read_number(column, row.cells[i])) values.push_back(*value);
    }
    std::ranges::sort(values);
    column.offset = offset_of(values);
  }

  // The most frequent 100 values stay if they occur three times, and so does any other that is not
  // rare.
  void settle_category(std::size_t i, Column& column) const {
    column.most_values = most_late_values;
    if (profiles_[i].distinct <= unpooled_values) return;
    Categories values;
    std::vector<std::pair<std::size_t, std::uint32_t>> counts;
    for (const SampleRecord& row : head_.sample) {
      const std::uint32_t value = values.number(is_missing(row.cells[i]) ? "?" : row.cells[i]);
      if (value == counts.size()) counts.emplace_back(0, value);
      ++counts[value].first;
    }
    std::ranges::stable_sort(counts, std::greater(), &std::pair<std::size_t, std::uint32_t>::first);
    const std::size_t not_rare = std::max<std::size_t>(10, head_.sample.size() / 500);
    Names& frequent = column.frequent.emplace();
    for (const auto& [count, value] : counts) {
      if (count >= (frequent.size() < unpooled_values ? 3 : not_rare))
        frequent.push_back(values.names()[value]);
    }
  }

  // About one bucket for each word or pair that recurs: the others teach nothing.
  void settle_text(std::size_t i, Column& column) const {
    std::unordered_map<std::uint64_t, std::size_t> counts;
    std::vector<std::uint64_t> hashes;
    std::size_t recurring = 0;
    for (const SampleRecord& row : head_.sample) {
      hash_words(row.cells[i], hashes);
      for (const std::uint64_t hash : hashes) recurring += ++counts[hash] == 2 ? 1 : 0;
    }
    column.buckets = static_cast<std::uint32_t>(
        std::clamp(std::bit_ceil(recurring), fewest_buckets, most_buckets));
  }

  void settle_time(std::size_t i, Column& column) const {
    column.date_order =
        options_.date_order != DateOrder::unknown ? options_.date_order : find_date_order(i);
    std::vector<double> seconds;
    for (const SampleRecord& row : head_.sample) {
      const std::optional<Moment> moment = read_time(column, row.cells[i]);
      if (!moment) continue;
      column.has_date = column.has_date || moment->has_date;
      // Databases write a plain date with the time 00:00:00.
      column.has_clock = column.has_clock ||
                         (moment->has_clock &&
                          (!moment->has_date || std::fmod(moment->local, seconds_per_day) != 0));
      seconds.push_back(moment->utc());
    }
    if (seconds.empty()) {
      refuse("{}: {} holds no times, but {}; write them as 2024-01-31 14:30", records_.file(),
             schema_.title(i), excerpt(column.example));
    }
    std::ranges::sort(seconds);
    column.offset = seconds[seconds.size() / 2];
  }

  [[nodiscard]] DateOrder find_date_order(std::size_t i) const {
    std::size_t only_day_first = 0;
    std::size_t only_month_first = 0;
    const SampleRecord* ambiguous = nullptr;
    for (const SampleRecord& row : head_.sample) {
      const auto day_first = parse_time(row.cells[i], DateOrder::day_first);
      const auto month_first = parse_time(row.cells[i], DateOrder::month_first);
      if (day_first.has_value() != month_first.has_value())
        ++(day_first ? only_day_first : only_month_first);
      if (ambiguous == nullptr && day_first && month_first &&
          day_first->local != month_first->local)
        ambiguous = &row;
    }
    // Those who write dates with dots put the day first.
    if (only_day_first + only_month_first == 0 && ambiguous != nullptr &&
        ambiguous->cells[i].find('.') > 2) {
      ask(
          fmt::format("{}, {}: {} could have the day or the month first; choose with --date-order "
                      "day-first or --date-order month-first, "
                      "or use --categorical {} or --ignore {}",
                      records_.place(ambiguous->line), schema_.title(i),
                      excerpt(ambiguous->cells[i]), i + 1, i + 1));
    }
    return only_month_first > only_day_first ? DateOrder::month_first : DateOrder::day_first;
  }

  void warn_of_guesses() const {
    const auto ids = columns_where([](const Column& column) { return column.kind == Kind::id; });
    if (!ids.empty()) {
      records_.warn(
          fmt::format("left out as an id of the rows: {}; --numeric, --categorical or --text makes "
                      "features of it",
                      schema_.titles(ids, 12)));
    }
    for (const std::size_t i : inputs()) {
      if (given_[i] || doubts_[i].empty()) continue;
      records_.warn(fmt::format("{} {}; its kind is taken to be {}", schema_.title(i), doubts_[i],
                                name_of(schema_.columns[i].kind)));
    }
    const auto unused =
        columns_where([](const Column& column) { return column.kind >= Kind::ignored; });
    if (!unused.empty()) records_.note("not used: " + schema_.titles(unused, 12));
  }

  const Records& records_;
  const TableHead& head_;
  const LoadOptions& options_;
  Schema schema_;
  std::vector<Profile> profiles_;
  std::vector<bool> given_;  // Whether the column's kind is no guess.
  Names doubts_;
};

}  // namespace

Schema infer_schema(const Records& records, const LoadOptions& options) {
  return SchemaInference(records, options).infer();
}

}  // namespace beliefbench::data
