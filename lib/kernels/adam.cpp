#include "kernels/adam.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/adam.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

void adam_step(float rate, int step, std::span<const float> gradient, const Penalty& penalty,
               std::span<float> first_moment, std::span<float> second_moment,
               std::span<float> weights) {
  // Both bias corrections are folded into the rate and epsilon.
  const double root = std::sqrt(1 - std::pow(0.999, step));
  const auto corrected = static_cast<float>(rate * root / (1 - std::pow(0.9, step)));
  const auto epsilon = static_cast<float>(1e-8 * root);
  for_each_vector(weights.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    const Vec w = at.load(&weights[i]);
    Vec g = at.load(&gradient[i]);
    if (!penalty.strength.empty())
      g = hn::MulAdd(at.load(&penalty.strength[i]), w - at.load(&penalty.anchor[i]), g);
    const Vec m = hn::MulAdd(splat(0.9F), at.load(&first_moment[i]), splat(0.1F) * g);
    const Vec v = hn::MulAdd(splat(0.999F), at.load(&second_moment[i]), splat(0.001F) * g * g);
    at.store(m, &first_moment[i]);
    at.store(v, &second_moment[i]);
    at.store(hn::NegMulAdd(splat(corrected), m / (hn::Sqrt(v) + splat(epsilon)), w), &weights[i]);
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(adam_step);
void adam_step(float rate, int step, std::span<const float> gradient, const Penalty& penalty,
               std::span<float> first_moment, std::span<float> second_moment,
               std::span<float> weights) {
  HWY_DYNAMIC_DISPATCH(adam_step)(rate, step, gradient, penalty, first_moment, second_moment,
                                  weights);
}

}  // namespace beliefbench::kernels
#endif
