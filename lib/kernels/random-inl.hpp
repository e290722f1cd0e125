// Uniform and normal draws in registers. Included once for each SIMD target.
#if defined(BELIEFBENCH_RANDOM_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef BELIEFBENCH_RANDOM_INL
#undef BELIEFBENCH_RANDOM_INL
#else
#define BELIEFBENCH_RANDOM_INL
#endif

#include "kernels/rng.hpp"
#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

// The generators of lanes [first, first + width), written back on destruction.
class Xoshiro {
 public:
  HWY_INLINE Xoshiro(LaneGenerators& home, std::size_t first)
      : a_(hn::Load(WordTag{}, &home.words[0][first])),
        b_(hn::Load(WordTag{}, &home.words[1][first])),
        c_(hn::Load(WordTag{}, &home.words[2][first])),
        d_(hn::Load(WordTag{}, &home.words[3][first])),
        home_(home),
        first_(first) {}
  Xoshiro(const Xoshiro&) = delete;
  Xoshiro& operator=(const Xoshiro&) = delete;
  HWY_INLINE ~Xoshiro() {
    hn::Store(a_, WordTag{}, &home_.words[0][first_]);
    hn::Store(b_, WordTag{}, &home_.words[1][first_]);
    hn::Store(c_, WordTag{}, &home_.words[2][first_]);
    hn::Store(d_, WordTag{}, &home_.words[3][first_]);
  }

  HWY_INLINE Words next() {
    const Words result = hn::RotateRight<25>(a_ + d_) + a_;
    const Words shifted = hn::ShiftLeft<9>(b_);
    c_ = hn::Xor(c_, a_);
    d_ = hn::Xor(d_, b_);
    b_ = hn::Xor(b_, c_);
    a_ = hn::Xor(a_, d_);
    c_ = hn::Xor(c_, shifted);
    d_ = hn::RotateRight<21>(d_);
    return result;
  }

 private:
  Words a_, b_, c_, d_;
  LaneGenerators& home_;
  std::size_t first_;
};

// The top 23 bits, as a float on [1, 2).
HWY_INLINE Vec one_to_two(Words words) {
  return as_floats(hn::Or(hn::ShiftRight<9>(words), splat_word(0x3f800000)));
}

struct VecPair {
  Vec first;
  Vec second;
};

// Box and Muller, in two halves. The minimax polynomials leave a draw within 2e-4 of the exact
// one, relatively. This half is sqrt(-log2 u), for a uniform u made of the top 31 bits.
HWY_INLINE Vec normal_radius(Words bits) {
  // u = 2^e (1 + t), with 1 + t between sqrt(1/2) and sqrt(2).
  constexpr std::uint32_t root_half = 0x3f3504f3;
  const Words odd = hn::Or(hn::ShiftRight<1>(bits), splat_word(1));
  const Vec scaled_u = hn::ConvertTo(FloatTag{}, hn::BitCast(IntTag{}, odd));
  const Words parted = as_words(scaled_u) - splat_word(root_half + (31U << 23U));
  const Vec e = hn::ConvertTo(FloatTag{}, hn::ShiftRight<23>(hn::BitCast(IntTag{}, parted)));
  const Vec t = as_floats(hn::And(parted, splat_word(0x7fffff)) + splat_word(root_half)) - splat(1);
  const Vec slope =
      polynomial(t, -1.44265585F, 0.720462432F, -0.4846483F, 0.392461417F, -0.261169773F);
  return hn::Sqrt(hn::MulSub(slope, t, e));
}

// The top bits give an angle on half the circle, and the lowest bit picks the half. The
// polynomials carry the factor sqrt(2 ln 2) that the radius lacks.
HWY_INLINE VecPair turn(Vec radius, Words bits) {
  radius = hn::Xor(radius, as_floats(hn::ShiftLeft<31>(bits)));
  const Vec angle = one_to_two(bits) - splat(1.5F);  // In units of pi.
  const Vec square = angle * angle;
  const Vec sine = angle * polynomial(square, 3.69782106F, -6.04824382F, 2.70751006F);
  const Vec cosine = polynomial(square, 1.17740213F, -5.80926807F, 4.75824808F, -1.43894465F);
  return {radius * cosine, radius * sine};
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
