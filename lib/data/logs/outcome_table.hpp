// A table in which some columns hold outcomes, such as rewards, and must never become features.
#pragma once

#include <optional>

#include "data/features/table_encoder.hpp"

namespace beliefbench::data {

// A file as a table's records, or else as lines of Vowpal Wabbit text.
struct OpenFile {
  std::unique_ptr<Records> records;
  std::optional<Lines> lines;
};

// Throws InputError on any other format. `mapping` must outlive the result.
OpenFile open_table_or_vw(const std::string& path, const LoadOptions& options, Mapping& mapping,
                          const Names& known = {});

// The column that an option's value names or numbers. Throws InputError.
std::size_t find_column(const Records& records, const std::string& wanted, const char* option);

class OutcomeTable {
 public:
  // The cells of the column `key` become the mapping's classes. If `key` is among the `outcomes`,
  // there is only one class.
  OutcomeTable(std::unique_ptr<Records> records, LoadOptions options, std::size_t key,
               std::vector<std::size_t> outcomes, Mapping& mapping);

  // Moves to the next record. False at the end of the file.
  bool next();
  // Goes on with a file of the same columns.
  void continue_with(const std::string& path);

  [[nodiscard]] std::string_view cell(std::size_t column) const { return cells_[column]; }
  // The number in the `k`th of the outcomes, which messages call `what`. Throws InputError.
  [[nodiscard]] double outcome(std::size_t k, const char* what) const;
  // Appends the record's features and class. The key must not be missing.
  void encode(RawRows& rows);
  // Throws InputError with the record's line.
  [[noreturn]] void fail(std::size_t column, const std::string& problem) const;

  // Adds the notes on what was read.
  void finish();
  [[nodiscard]] TableEncoder& encoder() { return encoder_; }

 private:
  std::unique_ptr<Records> records_;
  LoadOptions options_;
  std::size_t key_;
  std::vector<std::size_t> outcomes_;
  std::vector<Column> outcome_formats_;
  bool key_is_outcome_;
  Mapping& mapping_;
  TableEncoder encoder_;
  Record record_;
  Cells cells_;
};

// Adds the mapping's checksums, notes and warnings.
void describe_reading(const Mapping& mapping, Description& description);

}  // namespace beliefbench::data
