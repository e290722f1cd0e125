#include "kernels/cosines.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/cosines.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

void inverse_norms(std::span<float> squared) {
  for_each_vector(squared.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    at.store(splat(1) / hn::Sqrt(hn::Max(at.load(&squared[i]), splat(least_squared_norm))),
             &squared[i]);
  });
}

void offer_cosines(ConstMatrixView dots, std::span<const float> own_inverse_norms,
                   ConstMatrixView other_inverse_norms, std::size_t i, const Maxima& own,
                   const Maxima& other) {
  for_each_vector(dots.cols, [=](std::size_t l, auto at) BELIEFBENCH_INLINED {
    const Vec own_norm = at.load(&own_inverse_norms[l]);
    Vec best = at.load(&own.value(0, l));
    Vec winner = at.load(&own.winner(0, l));
    for (std::size_t j = 0; j < dots.rows; ++j) {
      const Vec cosine = at.load(&dots(j, l)) * own_norm * at.load(&other_inverse_norms(j, l));
      winner = hn::IfThenElse(cosine > best, splat(static_cast<float>(j)), winner);
      best = hn::Max(cosine, best);
      const Vec held = at.load(&other.value(j, l));
      at.store(
          hn::IfThenElse(cosine > held, splat(static_cast<float>(i)), at.load(&other.winner(j, l))),
          &other.winner(j, l));
      at.store(hn::Max(cosine, held), &other.value(j, l));
    }
    at.store(best, &own.value(0, l));
    at.store(winner, &own.winner(0, l));
  });
}

void weighted_dot_backward(float factor, std::span<const float> u, const std::span<const float>& a,
                           const std::span<const float>& b, const std::span<float>& d_u,
                           const std::span<float>& d_a, const std::span<float>& d_b) {
  for_each_vector(u.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    const Vec weight = at.load(&u[i]);
    const Vec scaled_a = splat(factor) * at.load(&a[i]);
    const Vec right = at.load(&b[i]);
    at.store(hn::MulAdd(scaled_a, right, at.load(&d_u[i])), &d_u[i]);
    at.store(hn::MulAdd(splat(factor) * weight, right, at.load(&d_a[i])), &d_a[i]);
    at.store(hn::MulAdd(scaled_a, weight, at.load(&d_b[i])), &d_b[i]);
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(inverse_norms);
void inverse_norms(std::span<float> squared) { HWY_DYNAMIC_DISPATCH(inverse_norms)(squared); }

HWY_EXPORT(offer_cosines);
void offer_cosines(ConstMatrixView dots, std::span<const float> own_inverse_norms,
                   ConstMatrixView other_inverse_norms, std::size_t i, const Maxima& own,
                   const Maxima& other) {
  HWY_DYNAMIC_DISPATCH(offer_cosines)(dots, own_inverse_norms, other_inverse_norms, i, own, other);
}

HWY_EXPORT(weighted_dot_backward);
void weighted_dot_backward(float factor, std::span<const float> u, const std::span<const float>& a,
                           const std::span<const float>& b, const std::span<float>& d_u,
                           const std::span<float>& d_a, const std::span<float>& d_b) {
  HWY_DYNAMIC_DISPATCH(weighted_dot_backward)(factor, u, a, b, d_u, d_a, d_b);
}

}  // namespace beliefbench::kernels
#endif
