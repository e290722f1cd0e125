#include "data/logs/outcome_table.hpp"

#include <algorithm>

#include "core/text.hpp"
#include "data/features/cells.hpp"
#include "data/formats/detect.hpp"
#include "data/formats/numbers.hpp"
#include "data/io/unicode.hpp"
#include "data/logs/vw_log.hpp"

namespace beliefbench::data {

OpenFile open_table_or_vw(const std::string& path, const LoadOptions& options, Mapping& mapping,
                          const Names& known) {
  std::string_view format = is_vw_log_format(options.format) ? "vw" : options.format.c_str();
  if (const Names names = format_names(); !format.empty() && std::ranges::count(names, format) == 0)
    refuse("unknown --format '{}'; {}", format, suggest(format, names));
  Input input = mapping.admit(Input::open(path));
  const std::string name = input.name();
  if (const std::string_view found = detect_binary_format(input); !found.empty()) format = found;
  if (format == "parquet" || format == "arrow")
    return {columnar_records(std::move(input), options, mapping.notes), {}};
  Lines lines(std::move(input), mapping.notes, options.encoding, sample_bytes(options));
  if (format.empty()) format = looks_like_vw_log(lines.sample()) ? "vw" : detect_text_format(lines);
  if (format == "vw") return {nullptr, std::move(lines)};
  if (format == "arff") return {arff_records(std::move(lines), options, mapping.notes), {}};
  if (format == "libsvm" || format == "idx" || format == "npz")
    refuse("{}: its format is {}, and a table with columns is needed; see --format", name, format);
  return {(format == "jsonl" ? jsonl_records : csv_records)(std::move(lines), options, known,
                                                            mapping.notes),
          {}};
}

std::size_t find_column(const Records& records, const std::string& wanted, const char* option) {
  Schema schema;
  for (const Field& field : records.head().fields) schema.columns.push_back({field.name});
  return schema.find(wanted, option, records.file());
}

OutcomeTable::OutcomeTable(std::unique_ptr<Records> records, LoadOptions options, std::size_t key,
                           std::vector<std::size_t> outcomes, Mapping& mapping)
    : records_(std::move(records)),
      options_(std::move(options)),
      key_(key),
      outcomes_(std::move(outcomes)),
      key_is_outcome_(std::ranges::count(outcomes_, key) > 0),
      mapping_(mapping) {
  // A number might be another column's name.
  const auto name_of_column = [&](std::size_t column) {
    const std::vector<Field>& fields = records_->head().fields;
    const std::string& name = fields[column].name;
    const bool unique = !name.empty() && std::ranges::count(fields, name, &Field::name) == 1;
    return unique ? name : std::to_string(column + 1);
  };
  // The outcomes are inferred as numbers, which finds their decimal mark and unit.
  LoadOptions inferred = options_;
  inferred.format = "csv";  // Never sentence pairs.
  inferred.label = name_of_column(key);
  for (const std::size_t column : outcomes_) inferred.numeric.push_back(name_of_column(column));
  Schema schema = infer_schema(*records_, inferred);
  std::erase_if(mapping.notes.plain, [](const std::string& note) {
    return note.find(": the label is column ") != std::string::npos;
  });
  for (const std::size_t column : outcomes_)
    outcome_formats_.push_back(schema.columns[column == key ? outcomes_.back() : column]);
  for (const std::size_t column : outcomes_) {
    if (column != key) schema.columns[column].kind = Kind::ignored;
  }
  schema.columns[key].numeric_label = false;
  encoder_ = TableEncoder(std::move(schema), mapping, *records_);
}

bool OutcomeTable::next() {
  if (!records_->next(record_)) return false;
  const std::vector<Column>& columns = encoder_.schema().columns;
  cells_.assign(record_.cells.begin(), record_.cells.end());
  while (cells_.size() > columns.size() && cells_.back().empty()) cells_.pop_back();
  while (cells_.size() < columns.size() && columns[cells_.size()].kind == Kind::empty)
    cells_.emplace_back();
  if (cells_.size() != columns.size()) {
    records_->fail(
        fmt::format("the row has {} cells where the others have {}; complete it, or quote cells "
                    "that contain the separator",
                    record_.cells.size(), columns.size()));
  }
  return true;
}

void OutcomeTable::continue_with(const std::string& path) {
  records_->finish();
  const Names names = encoder_.schema().names();
  records_ = open_table_or_vw(path, options_, mapping_, names).records;
  if (!records_ || !std::ranges::equal(records_->head().fields, names, {}, &Field::name))
    refuse("{}: it needs the first file's columns, in the same order", path);
}

double OutcomeTable::outcome(std::size_t k, const char* what) const {
  const std::string_view text = cells_[outcomes_[k]];
  if (const std::optional<double> value = read_number(outcome_formats_[k], text);
      value && fits_float(*value))
    return *value;
  const std::string word = lower_case(text);
  if (word == "true" || word == "yes") return 1;
  if (word == "false" || word == "no") return 0;
  fail(outcomes_[k], is_missing_number(text)
                         ? fmt::format("the {} is missing; fill it in, or remove the row", what)
                         : fmt::format("the {} {} is not a finite number", what, excerpt(text)));
}

void OutcomeTable::encode(RawRows& rows) {
  if (key_is_outcome_) cells_[key_] = "0";
  record_.cells = cells_;
  encoder_.encode(record_, *records_, mapping_, rows);
}

void OutcomeTable::fail(std::size_t column, const std::string& problem) const {
  refuse("{}, {}: {}", records_->place(records_->line()), encoder_.schema().title(column), problem);
}

void OutcomeTable::finish() {
  records_->finish();
  encoder_.add_notes(options_, mapping_.notes);
}

void describe_reading(const Mapping& mapping, Description& description) {
  for (const auto& origin : mapping.origins) description.sha256.push_back(origin->sha256.hex());
  for (const std::string& note : mapping.notes.plain) description.notes.push_back(note);
  // A warning is shown after the data set's name, so that of its own file would be a repeat.
  const std::string prefix = std::filesystem::path(description.name).filename().string() + ": ";
  for (const std::string& warning : mapping.notes.warnings)
    description.warnings.push_back(warning.substr(warning.starts_with(prefix) ? prefix.size() : 0));
}

}  // namespace beliefbench::data
