#include "kernels/adam.hpp"

#include <cmath>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/adam.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

// Both bias corrections are folded into the rate and epsilon.
class AdamRule {
 public:
  HWY_INLINE AdamRule(float rate, int step) {
    const double root = std::sqrt(1 - std::pow(0.999, step));
    rate_ = static_cast<float>(rate * root / (1 - std::pow(0.9, step)));
    epsilon_ = static_cast<float>(1e-8 * root);
  }

  // Updates the moments, and returns the stepped weights.
  template <class Access>
  HWY_INLINE Vec operator()(Access at, Vec w, Vec g, float* first, float* second) const {
    const Vec m = hn::MulAdd(splat(0.9F), at.load(first), splat(0.1F) * g);
    const Vec v = hn::MulAdd(splat(0.999F), at.load(second), splat(0.001F) * g * g);
    at.store(m, first);
    at.store(v, second);
    return hn::NegMulAdd(splat(rate_), m / (hn::Sqrt(v) + splat(epsilon_)), w);
  }

 private:
  float rate_;
  float epsilon_;
};

void adam_step(float rate, int step, std::span<const float> gradient, const Penalty& penalty,
               std::span<float> first_moment, std::span<float> second_moment,
               std::span<float> weights, std::span<const Extent> extents) {
  const AdamRule rule(rate, step);
  const Extent whole{0, weights.size()};
  for (const Extent extent : extents.empty() ? std::span(&whole, 1) : extents) {
    for_each_vector(extent.count, [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
      i += extent.first;
      const Vec w = at.load(&weights[i]);
      Vec g = at.load(&gradient[i]);
      if (!penalty.strength.empty())
        g = hn::MulAdd(at.load(&penalty.strength[i]), w - at.load(&penalty.anchor[i]), g);
      at.store(rule(at, w, g, &first_moment[i], &second_moment[i]), &weights[i]);
    });
  }
}

void averaged_adamw_step(float rate, int step, float decay, float share,
                         const AveragedWeights& all) {
  const AdamRule rule(rate, step);
  for_each_vector(all.weights.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    // A unit that has died or an input that is rare gets no gradient for thousands of steps. This
    // floor, far below any real gradient, keeps its moments from decaying into slow denormals.
    const Vec g = at.load(&all.gradient[i]) + splat(1e-16F);
    const Vec shrunk = splat(1 - rate * decay) * at.load(&all.weights[i]);
    const Vec w = rule(at, shrunk, g, &all.first_moment[i], &all.second_moment[i]);
    const Vec average = at.load(&all.average[i]);
    at.store(w, &all.weights[i]);
    at.store(hn::MulAdd(splat(share), w - average, average), &all.average[i]);
    at.store(splat(0), &all.gradient[i]);
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(adam_step);
void adam_step(float rate, int step, std::span<const float> gradient, const Penalty& penalty,
               std::span<float> first_moment, std::span<float> second_moment,
               std::span<float> weights, std::span<const Extent> extents) {
  HWY_DYNAMIC_DISPATCH(adam_step)(rate, step, gradient, penalty, first_moment, second_moment,
                                  weights, extents);
}

HWY_EXPORT(averaged_adamw_step);
void averaged_adamw_step(float rate, int step, float decay, float share,
                         const AveragedWeights& all) {
  HWY_DYNAMIC_DISPATCH(averaged_adamw_step)(rate, step, decay, share, all);
}

}  // namespace beliefbench::kernels
#endif
