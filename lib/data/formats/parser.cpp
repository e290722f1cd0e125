#include "data/formats/parser.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "data/formats/numbers.hpp"
#include "data/limits.hpp"

namespace beliefbench::data {

void RawRows::clear() {
  features.offsets.resize(1);
  features.indices.clear();
  features.values.clear();
  pairs.clear();
  labels.clear();
}

int Mapping::class_of(std::string_view label, const Lines& lines) {
  const std::size_t known = classes.size();
  const std::uint32_t number = classes.number(label);
  if (number == known) {
    if (const std::optional<double> value = parse_number(label); value && !fits_float(*value)) {
      lines.fail(label, "is not a finite label; correct it");
    }
    if (known == limits::classes) {
      lines.fail(label, fmt::format("is one class more than the limit of {}; labels must be "
                                    "classes, not measurements (see --label)",
                                    limits::classes));
    }
  }
  return static_cast<int>(number);
}

std::uint32_t Mapping::add_feature(const Lines& lines) {
  if (features == limits::features) {
    lines.fail(fmt::format("more features than the limit of {}", limits::features));
  }
  return static_cast<std::uint32_t>(features++);
}

Input Mapping::admit(Input input, const std::string& member) {
  origins.push_back(input.origin());
  return unpack(std::move(input), notes, member);
}

std::optional<std::uint32_t> RowBuilder::sort() {
  constexpr auto feature = &std::pair<std::uint32_t, float>::first;
  if (std::ranges::adjacent_find(entries_, std::greater_equal(), feature) == entries_.end()) {
    return std::nullopt;
  }
  std::ranges::sort(entries_, {}, feature);
  const auto repeat = std::ranges::adjacent_find(entries_, {}, feature);
  if (repeat == entries_.end()) return std::nullopt;
  return repeat->first;
}

void RowBuilder::append_to(FeatureRows& rows) {
  for (std::size_t i = 0; i < entries_.size();) {
    auto [feature, value] = entries_[i++];
    for (; i < entries_.size() && entries_[i].first == feature; ++i) {
      constexpr float largest = std::numeric_limits<float>::max();
      value = std::clamp(value + entries_[i].second, -largest, largest);
    }
    if (value == 0) continue;
    rows.indices.push_back(feature);
    rows.values.push_back(value);
  }
  rows.offsets.push_back(rows.values.size());
  entries_.clear();
}

std::string brief_list(std::span<const std::string> items, std::size_t most) {
  if (items.size() <= most) return join(items, ", ");
  return fmt::format("{} and {} more", join(items.first(most), ", "), items.size() - most);
}

}  // namespace beliefbench::data
