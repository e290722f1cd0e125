#include "kernels/targets.hpp"

#include <hwy/targets.h>

#include "core/error.hpp"
#include "core/text.hpp"

namespace beliefbench::kernels {
namespace {

// Asked once, before use_simd_target() narrows the answer.
const std::vector<std::int64_t>& available_targets() {
  static const std::vector<std::int64_t> targets = hwy::SupportedAndGeneratedTargets();
  return targets;
}

}  // namespace

std::string simd_target() { return hwy::TargetName(hwy::SupportedAndGeneratedTargets().front()); }

std::vector<std::string> simd_targets() {
  std::vector<std::string> names;
  for (const std::int64_t target : available_targets()) names.emplace_back(hwy::TargetName(target));
  return names;
}

void use_simd_target(std::string_view name) {
  for (const std::int64_t target : available_targets()) {
    if (name != hwy::TargetName(target)) continue;
    hwy::SetSupportedTargetsForTest(target);
    return;
  }
  refuse("this processor has no SIMD target '{}'; {}", name, suggest(name, simd_targets()));
}

}  // namespace beliefbench::kernels
