#pragma once

#include <vector>

#include "kernels/adam.hpp"
#include "nn/model.hpp"

namespace beliefbench::nn {

// Adam's state for one vector of weights.
class Adam {
 public:
  void step(float rate, std::span<const float> gradient, std::span<float> weights,
            const kernels::Penalty& penalty = {});
  // For the gradient that `model` returned last. An input that has not occurred since the first
  // step has no gradient, no momentum and no distance from the penalty's anchor, so its weights
  // would not move. On wide data they are skipped, which changes no result.
  void step(float rate, std::span<const float> gradient, Model& model,
            const kernels::Penalty& penalty = {});

 private:
  Floats first_moment_;
  Floats second_moment_;
  int steps_ = 0;
  std::vector<bool> occurred_;
  std::vector<kernels::Extent> extents_;  // Empty for all weights.
};

}  // namespace beliefbench::nn
