// beliefbench-micro: Google Benchmark's flags, and --simd=NAME to force an instruction set.
#include <fmt/format.h>

#include <string_view>

#include "core/error.hpp"
#include "kernels/targets.hpp"
#include "support.hpp"

int main(int argc, char** argv) try {
  using namespace beliefbench;
  benchmark::Initialize(&argc, argv);
  for (const std::string_view argument :
       std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
    constexpr std::string_view flag = "--simd=";
    if (!argument.starts_with(flag)) refuse("unknown argument '{}'", argument);
    kernels::use_simd_target(argument.substr(flag.size()));
  }
  benchmark::AddCustomContext("simd", kernels::simd_target());
  micro::add_kernel_cases();
  micro::add_learner_cases();
  micro::add_encoder_cases();
  micro::add_reader_cases();
  const bool ran = benchmark::RunSpecifiedBenchmarks() > 0;
  benchmark::Shutdown();
  return ran ? 0 : 2;
} catch (const std::exception& error) {
  std::fputs(fmt::format("beliefbench-micro: {}\n", error.what()).c_str(), stderr);
  return 2;
}
