// Files of any format to unscaled rows.
#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "data/features/table_encoder.hpp"
#include "data/row_places.hpp"

namespace beliefbench::data {

// All that reading has learnt of how a data set's text becomes numbers.
struct Encoding {
  std::string family;  // A format's name, or "table" for all that hold tables.
  Mapping mapping;
  std::optional<TableEncoder> table;

  // For rows of plain numbers, from each of which its offset is subtracted. `names`, unless empty,
  // has those of the columns and then the label's.
  static Encoding of_numbers(std::vector<double> offsets, const Names& names = {});
  // The offsets, if each feature is simply a column of numbers.
  [[nodiscard]] std::optional<std::vector<double>> number_offsets() const;

  void transfer(Archive& archive);
};

// Reads files of one family in turn, under one encoding.
class Reader {
 public:
  explicit Reader(LoadOptions options, Encoding encoding = {});
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() = default;

  // `member` is the file to read within a zip.
  void open(Input input, const std::string& member = {});
  // Appends until `rows` has `size` rows. False if the file ended first. Labels are the numbers
  // of mapping().classes.
  bool read(RawRows& rows, std::size_t size = std::numeric_limits<std::size_t>::max());
  void read_all(Input input, RawRows& rows, const std::string& member = {});
  // The next file has a schema of its own.
  void forget_columns();

  // After the last file: completes the notes, checks the classes and describes the data.
  // `counts` has the rows of each of mapping().classes. The last note is classes_note().
  Description finish(std::string name, std::span<const std::size_t> counts);
  // Also renumbers the labels in the order of the description's classes.
  Description finish(std::string name, RawRows& rows);

  [[nodiscard]] const LoadOptions& options() const { return options_; }
  // Null for a named data set. It grows as rows are read.
  [[nodiscard]] std::shared_ptr<const RowPlaces> places() const {
    return options_.published ? nullptr : places_;
  }
  Encoding& encoding() { return encoding_; }
  Mapping& mapping() { return encoding_.mapping; }

 private:
  void open_text(Input input);
  void open_table(std::unique_ptr<Records> records);
  void require_family(std::string_view family);
  bool change_family(std::string_view family);
  void start_classes(bool exact);
  void close_file();

  LoadOptions options_;
  Encoding encoding_;
  std::unique_ptr<RowSource> source_;
  std::shared_ptr<Origin> origin_;
  std::size_t rows_in_file_ = 0;
  std::size_t unlabelled_before_ = 0;  // In earlier files.
  std::shared_ptr<RowPlaces> places_ = std::make_shared<RowPlaces>();
};

}  // namespace beliefbench::data
