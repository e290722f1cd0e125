// Rng's vector draws.
#include <algorithm>

#include "kernels/rng.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/random.cpp"
#include <hwy/foreach_target.h>

#include "kernels/random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

constexpr std::size_t draw_block = 2 * logical_lanes;

// Fills `out` with blocks of draw_block numbers, two from each lane.
template <class DrawPair>
HWY_INLINE void fill_blocks(LaneGenerators& lanes, std::span<float> out, const DrawPair& draw) {
  const std::size_t whole = out.size() / draw_block * draw_block;
  std::array<float, draw_block> last;  // NOLINT(*-member-init): written before it is read.
  for (std::size_t lane = 0; lane < logical_lanes; lane += width) {
    Xoshiro generator(lanes, lane);
    for (std::size_t i = 0; i < out.size(); i += draw_block) {
      float* block = i < whole ? &out[i] : last.data();
      const auto [first, second] = draw(generator);
      Whole::store(first, block + lane);
      Whole::store(second, block + logical_lanes + lane);
    }
  }
  std::copy_n(last.begin(), out.size() - whole, out.data() + whole);
}

void draw_uniform(LaneGenerators& lanes, std::span<float> out) {
  fill_blocks(lanes, out, [](Xoshiro& generator) BELIEFBENCH_INLINED {
    const Vec first = one_to_two(generator.next()) - splat(1);
    return VecPair{first, one_to_two(generator.next()) - splat(1)};
  });
}

void draw_normal(LaneGenerators& lanes, std::span<float> out) {
  fill_blocks(lanes, out, [](Xoshiro& generator) BELIEFBENCH_INLINED {
    const Vec radius = normal_radius(generator.next());
    return turn(radius, generator.next());
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench {
namespace kernels {
HWY_EXPORT(draw_uniform);
HWY_EXPORT(draw_normal);
}  // namespace kernels

void Rng::fill_uniform(std::span<float> out) {
  using namespace kernels;
  HWY_DYNAMIC_DISPATCH(draw_uniform)(lanes_, out);
}

void Rng::fill_normal(std::span<float> out) {
  using namespace kernels;
  HWY_DYNAMIC_DISPATCH(draw_normal)(lanes_, out);
}

}  // namespace beliefbench
#endif
