// What every format's parser shares.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "data/dataset.hpp"
#include "data/formats/categories.hpp"
#include "data/formats/words.hpp"
#include "data/io/lines.hpp"

namespace beliefbench::data {

// Examples as their files hold them: in order and unscaled. A missing value is NaN.
struct RawRows {
  FeatureRows features;
  std::vector<std::array<Sentence, 2>> pairs;
  std::vector<int> labels;

  [[nodiscard]] std::size_t size() const { return labels.size(); }
  void clear();
};

// How text becomes numbers, for all files of one data set. Numbers are given in order of first
// sight and never change, so reading in blocks gives the same rows as reading at once.
struct Mapping {
  Categories classes;
  std::size_t features = 0;
  bool sentence_pairs = false;
  Lexicon lexicon;
  Notes notes;
  std::vector<std::shared_ptr<Origin>> origins;

  // Both refuse past their limits, naming the line.
  int class_of(std::string_view label, const Lines& lines);
  std::uint32_t add_feature(const Lines& lines);
  // Unpacks, and keeps the origin for its checksum.
  Input admit(Input input, const std::string& member = {});
};

// One row's values, in any order.
class RowBuilder {
 public:
  void add(std::uint32_t feature, float value) { entries_.emplace_back(feature, value); }
  void clear() { entries_.clear(); }
  // Sorts the entries, and returns a feature that occurs twice, if any.
  std::optional<std::uint32_t> sort();
  // Appends the sorted row, adding up repeats and leaving out zeros, and starts the next.
  void append_to(FeatureRows& rows);

 private:
  std::vector<std::pair<std::uint32_t, float>> entries_;
};

class Parser {
 public:
  Parser() = default;
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;
  virtual ~Parser() = default;

  // Called for each file before its rows. The first one settles the columns.
  virtual void begin(Lines& lines) = 0;
  // Appends one example. False at the end of the file.
  virtual bool read(Lines& lines, RawRows& rows) = 0;
  // Adds the notes that need all files read.
  virtual void finish() {}
};

std::unique_ptr<Parser> libsvm_parser(Mapping& mapping);
std::unique_ptr<Parser> vw_parser(Mapping& mapping);
std::unique_ptr<Parser> arff_parser(Mapping& mapping, const LoadOptions& options);
std::unique_ptr<Parser> table_parser(Mapping& mapping, const LoadOptions& options);

// "libsvm", "vw", "arff" or "table", from the first lines.
std::string_view detect_format(const Lines& lines);

// The first few items, joined for a note: "a, b, c and 7 more".
std::string brief_list(std::span<const std::string> items, std::size_t most = 12);

}  // namespace beliefbench::data
