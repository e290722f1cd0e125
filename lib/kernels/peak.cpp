#include "kernels/peak.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/peak.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

double multiply_add_flops(std::size_t steps) {
  constexpr std::size_t count = 12;
  Registers<Vec, count> chains;
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < count; ++i) chains[i] = splat(static_cast<float>(i));
  for (std::size_t step = 0; step < steps; ++step) {
    HWY_UNROLL(12)
    for (std::size_t i = 0; i < count; ++i)
      chains[i] = hn::MulAdd(chains[i], splat(0.5F), splat(0.25F));
  }
  Vec sum = splat(0);
  HWY_UNROLL(12)
  for (std::size_t i = 0; i < count; ++i) sum = sum + chains[i];
  [[maybe_unused]] const volatile float kept = hn::GetLane(sum);
  return static_cast<double>(2 * steps * count * width);
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(multiply_add_flops);
double multiply_add_flops(std::size_t steps) {
  return HWY_DYNAMIC_DISPATCH(multiply_add_flops)(steps);
}

}  // namespace beliefbench::kernels
#endif
