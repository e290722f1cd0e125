// Vector types and helpers that the kernels share. Included once for each SIMD target.
#if defined(BELIEFBENCH_SIMD_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BELIEFBENCH_SIMD_INL
#undef BELIEFBENCH_SIMD_INL
#else
#define BELIEFBENCH_SIMD_INL
#endif

#include <hwy/highway.h>

#include <array>
#include <cstddef>
#include <cstdint>

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

// Sums and random draws work on 16 logical lanes, so their order is the same on every target.
inline constexpr std::size_t logical_lanes = 16;

using FloatTag = hn::CappedTag<float, logical_lanes>;
using WordTag = hn::RebindToUnsigned<FloatTag>;
using IntTag = hn::RebindToSigned<FloatTag>;
using Vec = hn::Vec<FloatTag>;
using Words = hn::Vec<WordTag>;
inline constexpr std::size_t width = hn::MaxLanes(FloatTag{});
inline constexpr std::size_t parts = logical_lanes / width;

HWY_INLINE Vec splat(float value) { return hn::Set(FloatTag{}, value); }
HWY_INLINE Words splat_word(std::uint32_t value) { return hn::Set(WordTag{}, value); }
HWY_INLINE Vec as_floats(Words words) { return hn::BitCast(FloatTag{}, words); }
HWY_INLINE Words as_words(Vec floats) { return hn::BitCast(WordTag{}, floats); }

// Coefficients from the constant one upwards.
template <class... Higher>
HWY_INLINE Vec polynomial(Vec x, float constant, Higher... higher) {
  if constexpr (sizeof...(higher) == 0) {
    return splat(constant);
  } else {
    return hn::MulAdd(polynomial(x, higher...), x, splat(constant));
  }
}

// Loops hand their body one of these two, so that it is written once for whole vectors and for
// the tail. A tail reads zeros beyond its end and writes nothing there.
struct Whole {
  static HWY_INLINE Vec load(const float* from) { return hn::LoadU(FloatTag{}, from); }
  static HWY_INLINE void store(Vec v, float* to) { hn::StoreU(v, FloatTag{}, to); }
};

struct Tail {
  std::size_t count;

#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX2
  // Masked lanes cannot fault on these targets.
  HWY_INLINE Vec load(const float* from) const {
    return hn::MaskedLoad(hn::FirstN(FloatTag{}, count), FloatTag{}, from);
  }
#else
  HWY_INLINE Vec load(const float* from) const {
    std::array<float, width> lanes{};
    for (std::size_t i = 0; i < count; ++i) lanes[i] = from[i];
    return Whole::load(lanes.data());
  }
#endif
  HWY_INLINE void store(Vec v, float* to) const {
#if HWY_ARCH_X86 && HWY_TARGET <= HWY_AVX3
    hn::BlendedStore(v, hn::FirstN(FloatTag{}, count), FloatTag{}, to);
#else
    // AVX2's masked store is slower than this on AMD processors.
    std::array<float, width> lanes{};
    Whole::store(v, lanes.data());
    HWY_UNROLL(16)
    for (std::size_t i = 0; i + 1 < width; ++i) {
      if (i < count) to[i] = lanes[i];
    }
#endif
  }
};

// Calls body(i, access) for i = 0, width, ... below n.
template <class Body>
HWY_INLINE void for_each_vector(std::size_t n, const Body& body) {
  std::size_t i = 0;
  for (; i + width <= n; i += width) body(i, Whole{});
  if (i < n) body(i, Tail{n - i});
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
