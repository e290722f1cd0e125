#pragma once

#include "data/formats/mapping.hpp"

namespace beliefbench::data {

// The row on which one model scores an action: the action's features, the context's, and the
// product of each pair. Without the products, a linear model would rank the actions alike in every
// context. Beyond `most_products`, they are hashed into that many features.
class PoolRows {
 public:
  static constexpr std::size_t most_products = std::size_t{1} << 18U;

  PoolRows(std::size_t action_features, std::size_t context_features)
      : actions_(action_features), contexts_(context_features) {}

  [[nodiscard]] std::size_t features() const {
    return actions_ + contexts_ + std::min(actions_ * contexts_, most_products);
  }
  void append(Row action, Row context, FeatureRows& out);

 private:
  std::size_t actions_;
  std::size_t contexts_;
  RowBuilder row_;
};

}  // namespace beliefbench::data
