#include "math/expected_likelihood.hpp"

#include "math/logistic.hpp"

namespace beliefbench::math {

ExpectedLikelihood literal_likelihood(double m, double v) {
  const double k = moderation(v);
  const double w = std::exp(-k * m);
  const double g = sigmoid(-k * m) + (1 - k) * w / 2;
  return {log_sigmoid(k * m) - (1 - k) * w / 2, k * g,
          -std::numbers::pi / 16 * k * k * k * (m * g + w / 2)};
}

ExpectedLikelihood reflected_likelihood(double m, double v) {
  const ExpectedLikelihood accurate = literal_likelihood(std::abs(m), v);
  if (m >= 0) return accurate;
  return {m + accurate.value, 1 - accurate.d_m, accurate.d_v};
}

}  // namespace beliefbench::math
