#include "kernels/lstm_cell.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/lstm_cell.cpp"
#include <hwy/foreach_target.h>

#include "kernels/activations-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

void lstm_cell_forward(std::span<const float> from_input, std::span<const float> from_state,
                       const std::span<float>& cell, const std::span<float>& output,
                       const std::span<float>& trace) {
  // Short loops, each one activation deep, overlap better than one long dependent chain.
  const std::size_t h = cell.size();
  for_each_vector(2 * h, [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    at.store(sigmoid(at.load(&from_input[i]) + at.load(&from_state[i])), &trace[i]);
  });
  for_each_vector(h, [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    const std::size_t g = 2 * h + i;
    const std::size_t o = 3 * h + i;
    at.store(hyperbolic_tangent(at.load(&from_input[g]) + at.load(&from_state[g])), &trace[g]);
    at.store(sigmoid(at.load(&from_input[o]) + at.load(&from_state[o])), &trace[o]);
  });
  for_each_vector(h, [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    const Vec before = at.load(&cell[i]);
    const Vec after =
        hn::MulAdd(at.load(&trace[h + i]), before, at.load(&trace[i]) * at.load(&trace[2 * h + i]));
    const Vec squashed = hyperbolic_tangent(after);
    at.store(at.load(&trace[3 * h + i]) * squashed, &output[i]);
    at.store(after, &cell[i]);
    at.store(before, &trace[4 * h + i]);
    at.store(squashed, &trace[5 * h + i]);
  });
}

void lstm_cell_backward(std::span<const float> trace, std::span<const float> d_output,
                        const std::span<float>& d_cell, const std::span<float>& d_gates) {
  const std::size_t h = d_cell.size();
  for_each_vector(h, [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    const Vec input = at.load(&trace[i]);
    const Vec forget = at.load(&trace[h + i]);
    const Vec candidate = at.load(&trace[2 * h + i]);
    const Vec output = at.load(&trace[3 * h + i]);
    const Vec squashed = at.load(&trace[5 * h + i]);
    const Vec d_h = at.load(&d_output[i]);
    const Vec d_c = hn::MulAdd(d_h * output, tanh_slope(squashed), at.load(&d_cell[i]));
    at.store(d_c * candidate * sigmoid_slope(input), &d_gates[i]);
    at.store(d_c * at.load(&trace[4 * h + i]) * sigmoid_slope(forget), &d_gates[h + i]);
    at.store(d_c * input * tanh_slope(candidate), &d_gates[2 * h + i]);
    at.store(d_h * squashed * sigmoid_slope(output), &d_gates[3 * h + i]);
    at.store(d_c * forget, &d_cell[i]);
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(lstm_cell_forward);
void lstm_cell_forward(std::span<const float> from_input, std::span<const float> from_state,
                       const std::span<float>& cell, const std::span<float>& output,
                       const std::span<float>& trace) {
  HWY_DYNAMIC_DISPATCH(lstm_cell_forward)(from_input, from_state, cell, output, trace);
}

HWY_EXPORT(lstm_cell_backward);
void lstm_cell_backward(std::span<const float> trace, std::span<const float> d_output,
                        const std::span<float>& d_cell, const std::span<float>& d_gates) {
  HWY_DYNAMIC_DISPATCH(lstm_cell_backward)(trace, d_output, d_cell, d_gates);
}

}  // namespace beliefbench::kernels
#endif
