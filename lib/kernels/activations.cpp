#include "kernels/activations.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/activations.cpp"
#include <hwy/foreach_target.h>

#include "kernels/activations-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

void activate(Activation kind, std::span<float> values) {
  for_each_vector(values.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    Vec x = at.load(&values[i]);
    if (kind == Activation::relu) x = hn::IfThenZeroElse(x < splat(0), x);
    if (kind == Activation::sigmoid) x = sigmoid(x);
    if (kind == Activation::tanh) x = hyperbolic_tangent(x);
    at.store(x, &values[i]);
  });
}

void activate_backward(Activation kind, std::span<const float> activated,
                       std::span<float> gradient) {
  for_each_vector(activated.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    const Vec y = at.load(&activated[i]);
    Vec g = at.load(&gradient[i]);
    if (kind == Activation::relu) g = hn::IfThenElseZero(y > splat(0), g);
    if (kind == Activation::sigmoid) g = g * sigmoid_slope(y);
    if (kind == Activation::tanh) g = g * tanh_slope(y);
    at.store(g, &gradient[i]);
  });
}

void dropout_factors(float rate, std::span<float> uniform) {
  const float kept = 1 / (1 - rate);
  for_each_vector(uniform.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    at.store(hn::IfThenZeroElse(at.load(&uniform[i]) < splat(rate), splat(kept)), &uniform[i]);
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(activate);
void activate(Activation kind, std::span<float> values) {
  HWY_DYNAMIC_DISPATCH(activate)(kind, values);
}

HWY_EXPORT(activate_backward);
void activate_backward(Activation kind, std::span<const float> activated,
                       std::span<float> gradient) {
  HWY_DYNAMIC_DISPATCH(activate_backward)(kind, activated, gradient);
}

HWY_EXPORT(dropout_factors);
void dropout_factors(float rate, std::span<float> uniform) {
  HWY_DYNAMIC_DISPATCH(dropout_factors)(rate, uniform);
}

}  // namespace beliefbench::kernels
#endif
