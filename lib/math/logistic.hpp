// Scalar forms of the logistic link that neither overflow nor lose their tails.
#pragma once

#include <algorithm>
#include <cmath>
#include <numbers>
#include <span>

namespace beliefbench {

template <class T>
T sigmoid(T x) {
  return 1 / (1 + std::exp(std::min<T>(-x, 80)));
}

inline double log_sigmoid(double x) {
  return std::min(x, 0.0) - std::log1p(std::exp(-std::abs(x)));
}

// MacKay (1992): for a ~ N(m, variance), E[sigmoid(a)] is near sigmoid(m * moderation(variance)).
inline double moderation(double variance) {
  return 1 / std::sqrt(1 + std::numbers::pi * variance / 8);
}

// In place. No probability falls below e^-40 of the largest, which keeps gradients clear of
// denormals.
inline void softmax(std::span<float> scores) {
  const float largest = *std::ranges::max_element(scores);
  float sum = 0;
  for (float& score : scores) {
    score = std::exp(std::max(score - largest, -40.0F));
    sum += score;
  }
  for (float& score : scores) score /= sum;
}

// The first one on a tie.
template <class Range>
int index_of_max(const Range& values) {
  return static_cast<int>(std::ranges::max_element(values) - values.begin());
}

}  // namespace beliefbench
