// The elementwise part of one LSTM step for one sequence, with H units.
#pragma once

#include <span>

namespace beliefbench::kernels {

// What the backward pass needs of a step is 6 H values: the activated gates in the order input,
// forget, candidate, output; the previous cell; tanh of the new cell.
inline constexpr std::size_t lstm_trace_parts = 6;

// The gates' inputs are from_input + from_state, 4 H each. `cell` is updated in place.
void lstm_cell_forward(std::span<const float> from_input, std::span<const float> from_state,
                       const std::span<float>& cell, const std::span<float>& output,
                       const std::span<float>& trace);
// `d_cell` enters as the gradient of this step's cell and leaves as that of the previous one.
void lstm_cell_backward(std::span<const float> trace, std::span<const float> d_output,
                        const std::span<float>& d_cell, const std::span<float>& d_gates);

}  // namespace beliefbench::kernels
