#pragma once

#include <optional>

#include "data/features/featurizer.hpp"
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
  std::optional<Split> usual_split = {};  // For rows whose order matters.
  RowList sorted = {};                    // All rows as --order-by has them, or empty.
  Encoding encoding = {};
  std::vector<int> class_numbers = {};            // The label of each of the encoding's classes.
  std::shared_ptr<const Featurizer> fitted = {};  // See LoadOptions.

  // Describes what the reader has read into `rows`, and takes over its encoding.
  void finish(const std::string& name, Reader& reader);

  [[nodiscard]] Division division(const StreamOptions& options) const;
};

// Rows of numbers: tables and images.
class TableDataset : public Dataset {
 public:
  explicit TableDataset(Corpus corpus);

  [[nodiscard]] const Description& description() const override { return corpus_.description; }
  [[nodiscard]] StreamShape shape(const StreamOptions& options) const override;
  [[nodiscard]] Stream stream(const StreamOptions& options, std::uint64_t seed) const override;
  [[nodiscard]] std::vector<std::string> protocol(const StreamOptions& options) const override;
  [[nodiscard]] Featurizer featurizer(const StreamOptions& options,
                                      std::uint64_t seed) const override;

 protected:
  [[nodiscard]] const Corpus& corpus() const { return corpus_; }
  // The rows of this seed's stream, cut to --limit.
  [[nodiscard]] virtual Order order(const StreamOptions& options, std::uint64_t seed) const;
  // Scales these rows. There is no shift yet.
  [[nodiscard]] Stream assemble(const Order& order, const StreamOptions& options) const;

 private:
  [[nodiscard]] Scaling scaling_for(const Order& order, const StreamOptions& options) const;

  Corpus corpus_;
  double non_zeros_;  // Of a row under the default scaling.
};

// The protocol's line on scaling that is fitted on the stream's prefix.
std::string scaling_note(Scale scale);
inline constexpr const char* saved_scaling_note = "scale: as in the loaded model";

}  // namespace beliefbench::data
