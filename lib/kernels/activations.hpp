#pragma once

#include <cstdint>
#include <span>

namespace beliefbench::kernels {

enum class Activation : std::uint8_t { relu, sigmoid, tanh };

// In place. Sigmoid and tanh are within 3e-7 of the exact value everywhere; NaN stays NaN.
void activate(Activation kind, std::span<float> values);
// gradient *= the derivative, which is found from the activated values.
void activate_backward(Activation kind, std::span<const float> activated,
                       std::span<float> gradient);
// Turns uniform draws into dropout factors: 0 with probability `rate`, else 1 / (1 - rate).
void dropout_factors(float rate, std::span<float> uniform);

}  // namespace beliefbench::kernels
