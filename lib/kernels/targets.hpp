// Which instruction set the kernels run on.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace beliefbench::kernels {

// Highway's name for the target in use: "AVX3", "AVX2", "NEON", ...
std::string simd_target();
// Those that this build and this processor both have, best first.
std::vector<std::string> simd_targets();
// Switches every kernel over. Call it only while none runs. Throws InputError.
void use_simd_target(std::string_view name);

}  // namespace beliefbench::kernels
