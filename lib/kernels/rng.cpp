#include "kernels/rng.hpp"

#include <bit>

namespace beliefbench {
namespace {

// SplitMix64 (Steele, Lea and Flood 2014), the seeding that xoshiro's authors advise.
constexpr std::uint64_t golden_gamma = 0x9e3779b97f4a7c15;

std::uint64_t mix(std::uint64_t z) {
  z = (z ^ (z >> 30U)) * 0xbf58476d1ce4e5b9;
  z = (z ^ (z >> 27U)) * 0x94d049bb133111eb;
  return z ^ (z >> 31U);
}

}  // namespace

Rng::Rng(std::uint64_t seed) : seed_(mix(seed + golden_gamma)), counter_(seed_) {
  for (auto& word : lanes_.words) {
    for (std::uint32_t& lane : word) lane = static_cast<std::uint32_t>(bits());
  }
}

Rng Rng::fork(std::string_view purpose) const {
  std::uint64_t hash = purpose.size();
  for (const char letter : purpose) {
    hash = mix(hash + golden_gamma + static_cast<unsigned char>(letter));
  }
  return fork(hash);
}

Rng Rng::fork(std::uint64_t index) const { return Rng(seed_ ^ mix(~index)); }

std::uint64_t Rng::bits() { return mix(counter_ += golden_gamma); }

std::uint64_t Rng::below(std::uint64_t bound) {
  if (bound < 2) return 0;
  const int spare_bits = std::countl_zero(bound - 1);
  while (true) {
    const std::uint64_t candidate = bits() >> spare_bits;
    if (candidate < bound) return candidate;
  }
}

}  // namespace beliefbench
