#pragma once

#include <beliefbench/learner.hpp>
#include <vector>

#include "core/matrix.hpp"

namespace beliefbench::nn {

// A copy of a row behind a constant 1 at index 0. The bias comes first so that a model can gain
// features without moving any weight.
class BiasedRow {
 public:
  Row assign(Row x) {
    reserve(x.values.size());
    std::uint32_t* shifted = indices_.data() + 1;
#pragma omp simd
    for (std::size_t k = 0; k < x.values.size(); ++k) shifted[k] = x.indices[k] + 1;
    copy_floats(x.values, values_.data() + 1);
    size_ = x.values.size() + 1;
    return row();
  }

  Row assign_non_zeros(std::span<const float> dense) {
    reserve(dense.size());
    std::size_t size = 1;
    for (std::size_t i = 0; i < dense.size(); ++i) {
      indices_[size] = static_cast<std::uint32_t>(i + 1);
      values_[size] = dense[i];
      size += dense[i] != 0 ? 1 : 0;
    }
    size_ = size;
    return row();
  }

  [[nodiscard]] Row row() const { return {{indices_.data(), size_}, {values_.data(), size_}}; }

 private:
  void reserve(std::size_t features) {
    if (features < values_.size()) return;
    indices_.resize(features + 1);
    values_.resize(features + 1);
  }

  std::vector<std::uint32_t> indices_ = {0};
  std::vector<float> values_ = {1};
  std::size_t size_ = 1;
};

}  // namespace beliefbench::nn
