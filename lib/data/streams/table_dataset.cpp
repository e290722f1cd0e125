#include "data/streams/table_dataset.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "data/features/scaling.hpp"
#include "data/streams/shift.hpp"

namespace beliefbench::data {

void Corpus::finish(const std::string& name, Reader& reader) {
  description = reader.finish(name, rows);
  fitted = reader.options().fitted;
  encoding = std::move(reader.encoding());
  class_numbers = encoding.mapping.classes.ranks();
  sorted = sort_rows(std::exchange(rows.order_keys, {}), given_test_rows);
  if (!sorted.empty()) usual_split = Split::time;
}

Division Corpus::division(const StreamOptions& options) const {
  const bool tail = preset == Preset::paper && options.consumer == Consumer::linear;
  return {options.split.value_or(usual_split.value_or(tail ? Split::tail : Split::shuffle)),
          rows.size(), given_test_rows, sorted};
}

TableDataset::TableDataset(Corpus corpus) : corpus_(std::move(corpus)) {
  // An estimate, from some rows spread over the file.
  RowList spread = row_range(0, std::min<std::size_t>(corpus_.rows.size(), 64));
  for (std::uint32_t& row : spread) row *= corpus_.rows.size() / spread.size();
  non_zeros_ = fit_scaling(corpus_.rows, spread, Scale::automatic).non_zeros;
}

StreamShape TableDataset::shape(const StreamOptions& options) const {
  const std::size_t features = corpus_.rows.features.features;
  const bool centres_all = options.scale == Scale::standard;
  const StreamShape shape{.features = features,
                          .classes = static_cast<int>(description().classes.size()),
                          .rounds = limited(corpus_.division(options).online_rows(), options),
                          .non_zeros = centres_all ? static_cast<double>(features) : non_zeros_,
                          .ordered = corpus_.division(options).ordered()};
  check_shift(options, shape);
  return shape;
}

Order TableDataset::order(const StreamOptions& options, std::uint64_t seed) const {
  Order rows = corpus_.division(options).order(seed);
  rows.online.resize(shape(options).rounds);
  return rows;
}

Stream TableDataset::stream(const StreamOptions& options, std::uint64_t seed) const {
  Stream stream = assemble(order(options, seed), options);
  stream.ordered = corpus_.division(options).ordered();
  apply_shift(options, seed, stream);
  return stream;
}

Featurizer TableDataset::featurizer(const StreamOptions& options, std::uint64_t seed) const {
  return {corpus_.encoding, corpus_.class_numbers, description().class_names(),
          scaling_for(order(options, seed), options)};
}

Scaling TableDataset::scaling_for(const Order& order, const StreamOptions& options) const {
  if (corpus_.fitted) return corpus_.fitted->scaling();
  const RawRows& raw = corpus_.rows;
  if (corpus_.paper_scale && !options.scale)
    return fit_scaling(raw, row_range(0, raw.size()), *corpus_.paper_scale);
  const RowNumbers prefix =
      RowNumbers(order.online).first(std::min(prefix_rows, order.online.size()));
  return fit_scaling(raw, prefix, options.scale.value_or(Scale::automatic));
}

Stream TableDataset::assemble(const Order& order, const StreamOptions& options) const {
  const FeatureRows& raw = corpus_.rows.features;
  const Scaling scaling = scaling_for(order, options);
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
  if (corpus_.fitted) notes.back() = saved_scaling_note;
  describe_shift(options, notes);
  return notes;
}

std::string scaling_note(Scale scale) {
  if (scale == Scale::none) return "scale: " + describe(scale);
  return fmt::format("scale: {}, fitted on at most the first {} online rows", describe(scale),
                     prefix_rows);
}

}  // namespace beliefbench::data
