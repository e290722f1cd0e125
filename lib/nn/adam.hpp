#pragma once

#include "core/matrix.hpp"
#include "kernels/adam.hpp"

namespace beliefbench::nn {

// Adam's state for one vector of weights.
class Adam {
 public:
  void step(float rate, std::span<const float> gradient, std::span<float> weights,
            const kernels::Penalty& penalty = {}) {
    first_moment_.resize(weights.size());
    second_moment_.resize(weights.size());
    kernels::adam_step(rate, ++steps_, gradient, penalty, first_moment_, second_moment_, weights);
  }

  void transfer(auto& archive) { archive(first_moment_, second_moment_, steps_); }

 private:
  Floats first_moment_;
  Floats second_moment_;
  int steps_ = 0;
};

}  // namespace beliefbench::nn
