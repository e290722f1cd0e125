#include "data/streams/shift.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "data/streams/order.hpp"

namespace beliefbench::data {
namespace {

// Sattolo's shuffle: one cycle, so nothing stays.
RowList derangement(std::size_t size, Rng rng) {
  RowList places = row_range(0, size);
  for (std::size_t n = size; n > 1; --n) std::swap(places[n - 1], places[rng.below(n - 1)]);
  return places;
}

void permute_values(const RowList& places, std::span<float> values, std::vector<float>& scratch) {
  scratch.assign(values.begin(), values.end());
  for (std::size_t i = 0; i < values.size(); ++i) values[places[i]] = scratch[i];
}

void permute_features(const RowList& places, std::size_t first_row, Examples& examples) {
  auto& rows = std::get<FeatureRows>(examples.inputs);
  std::vector<float> scratch;
  std::vector<std::pair<std::uint32_t, float>> entries;
  for (std::size_t row = first_row; row < rows.size(); ++row) {
    const std::size_t first = rows.offsets[row];
    const std::span<float> values =
        std::span(rows.values).subspan(first, rows.offsets[row + 1] - first);
    if (rows.dense) {
      permute_values(places, values, scratch);
      continue;
    }
    entries.clear();
    for (std::size_t i = 0; i < values.size(); ++i)
      entries.emplace_back(places[rows.indices[first + i]], values[i]);
    std::ranges::sort(entries, {}, &std::pair<std::uint32_t, float>::first);
    for (std::size_t i = 0; i < values.size(); ++i)
      std::tie(rows.indices[first + i], values[i]) = entries[i];
  }
}

void permute_labels(const RowList& places, std::size_t first_row, Examples& examples) {
  std::vector<float> scratch;
  for (std::size_t row = first_row; row < examples.size(); ++row) {
    examples.labels[row] = static_cast<int>(places[static_cast<std::size_t>(examples.labels[row])]);
    if (examples.rewards.rows() == 0) continue;
    permute_values(places, examples.rewards.row(row), scratch);
    permute_values(places, examples.expected_rewards.row(row), scratch);
  }
}

}  // namespace

void check_shift(const StreamOptions& options, const StreamShape& shape) {
  if (options.shift == Shift::none) return;
  if (options.shift_at == 0 || options.shift_at >= shape.rounds) {
    refuse("--shift-at {} is not within the stream's {} rounds", options.shift_at, shape.rounds);
  }
  if (options.shift == Shift::features && shape.features < 2) {
    refuse("--shift features needs two or more features");
  }
}

void apply_shift(const StreamOptions& options, std::uint64_t seed, Stream& stream) {
  if (options.shift == Shift::none) return;
  const bool features = options.shift == Shift::features;
  const std::size_t size = features ? std::get<FeatureRows>(stream.online.inputs).features
                                    : static_cast<std::size_t>(stream.classes);
  const RowList places = derangement(size, stream_rng(seed, "shift"));
  const auto permute = features ? permute_features : permute_labels;
  permute(places, options.shift_at, stream.online);
  stream.shifts.push_back(options.shift_at);
  if (stream.tests.empty()) return;
  stream.tests[0].name = "before";
  TestSet after{"after", stream.tests[0].examples};
  permute(places, 0, after.examples);
  stream.tests.push_back(std::move(after));
}

void describe_shift(const StreamOptions& options, std::vector<std::string>& notes) {
  if (options.shift == Shift::none) return;
  notes.push_back(fmt::format("shift: the {} are permuted after round {}",
                              options.shift == Shift::features ? "features" : "labels",
                              options.shift_at));
}

}  // namespace beliefbench::data
