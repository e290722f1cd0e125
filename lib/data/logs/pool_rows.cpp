#include "data/logs/pool_rows.hpp"

namespace beliefbench::data {

void PoolRows::append(Row action, Row context, FeatureRows& out) {
  const auto add = [&](std::size_t feature, float value) {
    if (value != 0) row_.add(static_cast<std::uint32_t>(feature), value);
  };
  for (std::size_t i = 0; i < action.values.size(); ++i) add(action.indices[i], action.values[i]);
  for (std::size_t j = 0; j < context.values.size(); ++j)
    add(actions_ + context.indices[j], context.values[j]);
  const bool hashed = actions_ * contexts_ > most_products;
  for (std::size_t i = 0; i < action.values.size(); ++i) {
    for (std::size_t j = 0; action.values[i] != 0 && j < context.values.size(); ++j) {
      std::uint64_t pair = action.indices[i] * contexts_ + context.indices[j];
      if (hashed) pair = (pair * 0x9e3779b97f4a7c15U >> 32U) % most_products;
      add(actions_ + contexts_ + pair, action.values[i] * context.values[j]);
    }
  }
  if (hashed) row_.sort();
  row_.append_to(out);
}

}  // namespace beliefbench::data
