// Sigmoid and tanh in registers. Included once for each SIMD target.
#if defined(BELIEFBENCH_ACTIVATIONS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BELIEFBENCH_ACTIVATIONS_INL
#undef BELIEFBENCH_ACTIVATIONS_INL
#else
#define BELIEFBENCH_ACTIVATIONS_INL
#endif

#include <numbers>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

// 2^x, with |x| cut at 60 so that products of results stay clear of denormals. Unlike Highway's
// Exp it is defined everywhere and keeps NaN, which is how a diverged run gets noticed.
HWY_INLINE Vec power_of_two(Vec x) {
  x = hn::IfThenElse(hn::Abs(x) > splat(60), hn::CopySignToAbs(splat(60), x), x);
  const Vec shifted = x + splat(0x1.8p23F);  // Leaves round(x) in the low bits.
  const Vec rest = x - (shifted - splat(0x1.8p23F));
  const Vec whole = as_floats(hn::ShiftLeft<23>(as_words(shifted)) + splat_word(0x3f800000));
  return whole * polynomial(rest, 1.0F, 0.693146978F, 0.240222421F, 0.0555073374F, 0.00967151266F,
                            0.00132647269F);
}

HWY_INLINE Vec sigmoid(Vec x) {
  return splat(1) / (splat(1) + power_of_two(x * splat(-std::numbers::log2e_v<float>)));
}

HWY_INLINE Vec hyperbolic_tangent(Vec x) {
  const Vec grown = power_of_two(x * splat(2 * std::numbers::log2e_v<float>));
  return (grown - splat(1)) / (grown + splat(1));
}

// The derivatives, from the functions' values.
HWY_INLINE Vec sigmoid_slope(Vec y) { return hn::NegMulAdd(y, y, y); }
HWY_INLINE Vec tanh_slope(Vec y) { return hn::NegMulAdd(y, y, splat(1)); }

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
