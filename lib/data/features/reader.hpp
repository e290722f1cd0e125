#pragma once

#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "data/formats/idx.hpp"
#include "data/formats/parser.hpp"

namespace beliefbench::data {

// Reads labelled files of any one format, in turn, under one mapping of labels and features.
class Reader {
 public:
  explicit Reader(LoadOptions options);
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() = default;

  // `member` is the file to read within a zip.
  void open(Input input, const std::string& member = {});
  // Appends until `rows` has `size` rows. False if the file ended first. Labels are the numbers
  // of mapping().classes.
  bool read(RawRows& rows, std::size_t size = std::numeric_limits<std::size_t>::max());
  void read_all(Input input, RawRows& rows, const std::string& member = {});
  // The next file has a layout of its own.
  void forget_columns();

  // After the last file: completes the notes, checks the classes and describes the data.
  // `counts` has the rows of each of mapping().classes.
  Description finish(std::string name, std::span<const std::size_t> counts);
  // Also renumbers the labels in the order of the description's classes.
  Description finish(std::string name, RawRows& rows);

  [[nodiscard]] const LoadOptions& options() const { return options_; }
  Mapping& mapping() { return mapping_; }

 private:
  std::unique_ptr<Parser> make_parser();

  LoadOptions options_;
  Mapping mapping_;
  std::string_view format_;
  std::unique_ptr<Parser> parser_;
  std::optional<Lines> lines_;
  std::optional<IdxReader> images_;
  std::shared_ptr<Origin> origin_;
  std::size_t rows_in_file_ = 0;
};

// Says which label is which class. It is the last note of Reader::finish().
std::string classes_note(const Description& description);

}  // namespace beliefbench::data
