#include "kernels/bgd.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/bgd.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

void bgd_step(float rate, float draws, const DrawSums& sums, std::span<float> mean,
              std::span<float> spread) {
  for_each_vector(mean.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    const Vec s = at.load(&spread[i]);
    const Vec move = splat(rate / draws) * s * s;
    at.store(hn::MulAdd(move, at.load(&sums.descent[i]), at.load(&mean[i])), &mean[i]);
    const Vec c = splat(-0.5F / draws) * s * at.load(&sums.descent_times_draw[i]);
    at.store(s * (hn::Sqrt(hn::MulAdd(c, c, splat(1))) - c), &spread[i]);
    at.store(splat(0), &sums.descent[i]);
    at.store(splat(0), &sums.descent_times_draw[i]);
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(bgd_step);
void bgd_step(float rate, float draws, const DrawSums& sums, std::span<float> mean,
              std::span<float> spread) {
  HWY_DYNAMIC_DISPATCH(bgd_step)(rate, draws, sums, mean, spread);
}

}  // namespace beliefbench::kernels
#endif
