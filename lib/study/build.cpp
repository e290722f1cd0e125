#include "study/build.hpp"

#include <fmt/format.h>

#include <fstream>
#include <map>

#include "build_info.hpp"
#include "kernels/targets.hpp"

namespace beliefbench::study {
namespace {

// With the model numbers, because virtual machines give one name to several generations.
std::string cpu_name() {
  std::ifstream info("/proc/cpuinfo");
  std::map<std::string, std::string> fields;
  for (std::string line; std::getline(info, line) && !line.empty();) {
    const std::size_t colon = line.find(": ");
    if (colon != std::string::npos)
      fields[line.substr(0, line.find('\t'))] = line.substr(colon + 2);
  }
  if (fields.contains("CPU part")) {
    return fmt::format("Arm implementer {}, part {}", fields["CPU implementer"],
                       fields["CPU part"]);
  }
  if (!fields.contains("model name")) return "";
  return fmt::format("{} (family {}, model {})", fields["model name"], fields["cpu family"],
                     fields["model"]);
}

}  // namespace

std::string version_text() {
  if (build::commit.empty()) return std::string(build::version);
  return fmt::format("{} ({})", build::version, build::commit);
}

report::Environment environment(int threads) {
  return {.version = std::string(build::version),
          .commit = std::string(build::commit),
          .compiler = std::string(build::compiler),
          .cpu = cpu_name(),
          .simd = kernels::simd_target(),
          .threads = threads};
}

}  // namespace beliefbench::study
