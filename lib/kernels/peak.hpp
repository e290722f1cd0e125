#pragma once

#include <cstddef>

namespace beliefbench::kernels {

// Runs nothing but multiply-adds in registers and returns how many operations that was. Timed, it
// gives the peak that benchmarks measure the other kernels against.
double multiply_add_flops(std::size_t steps);

}  // namespace beliefbench::kernels
