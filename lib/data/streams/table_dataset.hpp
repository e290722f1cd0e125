#pragma once

#include <optional>

#include "data/formats/parser.hpp"
#include "data/streams/order.hpp"

namespace beliefbench::data {

// All rows of a data set, in file order.
struct Corpus {
  Description description;
  RawRows rows;
  std::size_t given_test_rows = 0;  // The last ones.
  Preset preset = Preset::none;
  // Under the preset only. The published protocols scale the whole file before splitting it.
  std::optional<Scale> paper_scale = {};

  [[nodiscard]] Division division(const StreamOptions& options) const;
};

// Rows of numbers: tables and images.
class TableDataset : public Dataset {
 public:
  explicit TableDataset(Corpus corpus) : corpus_(std::move(corpus)) {}

  [[nodiscard]] const Description& description() const override { return corpus_.description; }
  [[nodiscard]] StreamShape shape(const StreamOptions& options) const override;
  [[nodiscard]] Stream stream(const StreamOptions& options, std::uint64_t seed) const override;
  [[nodiscard]] std::vector<std::string> protocol(const StreamOptions& options) const override;

 protected:
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  // Scales these rows. There is no shift yet.
  [[nodiscard]] Stream assemble(const Order& order, const StreamOptions& options) const;

 private:
  Corpus corpus_;
};

// The protocol's line on scaling that is fitted on the stream's prefix.
std::string scaling_note(Scale scale);

}  // namespace beliefbench::data
