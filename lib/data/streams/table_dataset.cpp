#include "data/streams/table_dataset.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "data/features/scaling.hpp"
#include "data/streams/shift.hpp"

namespace beliefbench::data {

Division Corpus::division(const StreamOptions& options) const {
  const bool tail = preset == Preset::paper && options.consumer == Consumer::linear;
  return {options.split.value_or(tail ? Split::tail : Split::shuffle), rows.size(),
          given_test_rows};
}

StreamShape TableDataset::shape(const StreamOptions& options) const {
  const StreamShape shape{.features = corpus_.rows.features.features,
                          .classes = static_cast<int>(description().classes.size()),
                          .rounds = limited(corpus_.division(options).online_rows(), options),
                          .ordered = corpus_.division(options).ordered()};
  check_shift(options, shape);
  return shape;
}

Stream TableDataset::stream(const StreamOptions& options, std::uint64_t seed) const {
  Order order = corpus_.division(options).order(seed);
  order.online.resize(shape(options).rounds);
  Stream stream = assemble(order, options);
  stream.ordered = corpus_.division(options).ordered();
  apply_shift(options, seed, stream);
  return stream;
}

Stream TableDataset::assemble(const Order& order, const StreamOptions& options) const {
  const FeatureRows& raw = corpus_.rows.features;
  const RowNumbers prefix =
      RowNumbers(order.online).first(std::min(prefix_rows, order.online.size()));
  const Scaling scaling = corpus_.paper_scale && !options.scale
                              ? fit_scaling(raw, row_range(0, raw.size()), *corpus_.paper_scale)
                              : fit_scaling(raw, prefix, options.scale.value_or(Scale::automatic));
  const auto examples = [&](const RowList& rows) {
    Examples scaled;
    apply_scaling(scaling, raw, rows, std::get<FeatureRows>(scaled.inputs));
    scaled.labels = select(corpus_.rows.labels, rows);
    scaled.source_rows = rows;
    return scaled;
  };
  Stream stream;
  stream.online = examples(order.online);
  if (!order.test.empty()) stream.tests.push_back({"", examples(order.test)});
  stream.classes = static_cast<int>(description().classes.size());
  return stream;
}

std::vector<std::string> TableDataset::protocol(const StreamOptions& options) const {
  std::vector<std::string> notes = {corpus_.division(options).describe()};
  notes.push_back(corpus_.paper_scale && !options.scale
                      ? fmt::format("scale: {}, over all rows, as in the published protocol",
                                    describe(*corpus_.paper_scale))
                      : scaling_note(options.scale.value_or(Scale::automatic)));
  describe_shift(options, notes);
  return notes;
}

std::string scaling_note(Scale scale) {
  if (scale == Scale::none) return "scale: " + describe(scale);
  return fmt::format("scale: {}, fitted on at most the first {} online rows", describe(scale),
                     prefix_rows);
}

}  // namespace beliefbench::data
