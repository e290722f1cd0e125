#include "kernels/diagonal_flow.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/diagonal_flow.cpp"
#include <hwy/foreach_target.h>

#include "kernels/random-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

template <bool NonExpansive>
HWY_INLINE void flow(Vec u, Vec e, Vec& mean, Vec& spread) {
  const Vec half_p = splat(0.5F) * u * e;
  const Vec q = hn::MulAdd(u, u, splat(1));
  Vec moved = (half_p + hn::Sqrt(hn::MulAdd(half_p, half_p, spread * spread * q))) / q;
  if constexpr (NonExpansive) moved = hn::Min(moved, spread);
  spread = hn::Max(moved, splat(least_spread));
  mean = mean + hn::NegMulAdd(spread, u, e);
}

template <bool NonExpansive>
HWY_INLINE void flow_row(std::size_t n, const float* draws, float factor, const float* steps,
                         float* means, float* spreads) {
  for_each_vector(n, [=](std::size_t j, auto at) BELIEFBENCH_INLINED {
    const Vec u = at.load(draws + j);
    Vec mean = at.load(means + j);
    Vec spread = at.load(spreads + j);
    flow<NonExpansive>(u, hn::MulAdd(splat(factor), at.load(steps + j), spread * u), mean, spread);
    at.store(mean, means + j);
    at.store(spread, spreads + j);
  });
}

void flow_weights(std::span<const float> draws, float factor, std::span<const float> steps,
                  bool non_expansive, const std::span<float>& mean,
                  const std::span<float>& spread) {
  if (non_expansive) {
    flow_row<true>(draws.size(), draws.data(), factor, steps.data(), mean.data(), spread.data());
  } else {
    flow_row<false>(draws.size(), draws.data(), factor, steps.data(), mean.data(), spread.data());
  }
}

// The rows of the non-zero inputs k and k + 1. Box-Muller gives two draws at once, so rows go in
// pairs; a last row without a partner is paired with itself and an input of 0.
struct TwoRows {
  std::array<float*, 2> mean{};
  std::array<float*, 2> spread{};
  std::array<float*, 2> draws{};
  std::array<float, 2> input{};

  HWY_INLINE TwoRows(const LayerBelief& belief, Row x, std::size_t k) {
    HWY_UNROLL(2)
    for (std::size_t r = 0; r < 2; ++r) {
      const std::size_t at = std::min(k + r, x.values.size() - 1);
      mean[r] = &belief.mean(x.indices[at], 0);
      spread[r] = &belief.spread(x.indices[at], 0);
      draws[r] = &belief.draws(k + r, 0);
      input[r] = at == k + r ? x.values[at] : 0;
    }
  }
};

// Flows the k-th non-zero input's row.
HWY_INLINE void flow_input(const LayerBelief& belief, Row x, std::size_t k,
                           std::span<const float> step) {
  float* mean = &belief.mean(x.indices[k], 0);
  float* spread = &belief.spread(x.indices[k], 0);
  if (belief.non_expansive) {
    flow_row<true>(step.size(), &belief.draws(k, 0), x.values[k], step.data(), mean, spread);
  } else {
    flow_row<false>(step.size(), &belief.draws(k, 0), x.values[k], step.data(), mean, spread);
  }
}

// One random word serves a pair of weights: its low 23 bits make the radius, which reaches 5.6
// standard deviations, and the others choose among 1,024 directions. Two short loops overlap
// better than one long dependent chain, so the draws' rows hold words and radii in between.
HWY_INLINE void draw_two_inputs(const LayerBelief& belief, Row x, std::size_t k, Rng& rng,
                                std::span<float> out) {
  const TwoRows rows(belief, x, k);
  const TwoRows ahead(belief, x, k + 2 < x.values.size() ? k + 2 : k);
  const std::size_t n = out.size();
  HWY_UNROLL(2)
  for (std::size_t lane = 0; lane < logical_lanes; lane += width) {
    Xoshiro generator(rng.lanes(), lane);
    for (std::size_t j = lane; j < n; j += logical_lanes) {
      const Words word = generator.next();
      Whole::store(as_floats(word), rows.draws[0] + j);
      Whole::store(normal_radius(hn::ShiftLeft<9>(word)), rows.draws[1] + j);
      __builtin_prefetch(ahead.mean[lane / width % 2] + j);
      __builtin_prefetch(ahead.spread[lane / width % 2] + j);
    }
  }
  for (std::size_t j = 0; j < n; j += width) {
    const auto [a, b] =
        turn(Whole::load(rows.draws[1] + j), as_words(Whole::load(rows.draws[0] + j)));
    const Vec weight_a =
        hn::MulAdd(Whole::load(rows.spread[0] + j), a, Whole::load(rows.mean[0] + j));
    const Vec weight_b =
        hn::MulAdd(Whole::load(rows.spread[1] + j), b, Whole::load(rows.mean[1] + j));
    const Vec sum = hn::MulAdd(splat(rows.input[0]), weight_a, Whole::load(&out[j]));
    Whole::store(hn::MulAdd(splat(rows.input[1]), weight_b, sum), &out[j]);
    Whole::store(a, rows.draws[0] + j);
    Whole::store(b, rows.draws[1] + j);
  }
}

void draw_and_multiply(const LayerBelief& belief, Row x, Rng& rng, std::span<float> out) {
  for (std::size_t k = 0; k < x.values.size(); k += 2) draw_two_inputs(belief, x, k, rng, out);
}

void flow_layer(const LayerBelief& belief, Row x, std::span<const float> step) {
  for (std::size_t k = 0; k < x.values.size(); ++k) flow_input(belief, x, k, step);
}

void flow_then_draw(const LayerBelief& belief, std::span<const float> earlier,
                    std::span<const float> step, Row x, Rng& rng, std::span<float> out) {
  for (std::size_t k = 0; k < earlier.size(); k += 2) {
    flow_input(belief, {x.indices, earlier}, k, step);
    if (k + 1 < earlier.size()) flow_input(belief, {x.indices, earlier}, k + 1, step);
    draw_two_inputs(belief, x, k, rng, out);
  }
}

void drawn_row_dots(const LayerBelief& belief, std::span<const std::uint32_t> rows,
                    std::span<const float> v, std::span<float> out) {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const float* mean = &belief.mean(rows[k], 0);
    const float* spread = &belief.spread(rows[k], 0);
    const float* draws = &belief.draws(k, 0);
    out[k] = dot_with(v, [=](std::size_t j, auto at) BELIEFBENCH_INLINED {
      return hn::MulAdd(at.load(spread + j), at.load(draws + j), at.load(mean + j));
    });
  }
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(flow_weights);
void flow_weights(std::span<const float> draws, float factor, std::span<const float> steps,
                  bool non_expansive, const std::span<float>& mean,
                  const std::span<float>& spread) {
  HWY_DYNAMIC_DISPATCH(flow_weights)(draws, factor, steps, non_expansive, mean, spread);
}

HWY_EXPORT(draw_and_multiply);
void draw_and_multiply(const LayerBelief& belief, Row x, Rng& rng, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(draw_and_multiply)(belief, x, rng, out);
}

HWY_EXPORT(flow_layer);
void flow_layer(const LayerBelief& belief, Row x, std::span<const float> step) {
  HWY_DYNAMIC_DISPATCH(flow_layer)(belief, x, step);
}

HWY_EXPORT(flow_then_draw);
void flow_then_draw(const LayerBelief& belief, std::span<const float> earlier,
                    std::span<const float> step, Row x, Rng& rng, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(flow_then_draw)(belief, earlier, step, x, rng, out);
}

HWY_EXPORT(drawn_row_dots);
void drawn_row_dots(const LayerBelief& belief, std::span<const std::uint32_t> rows,
                    std::span<const float> v, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(drawn_row_dots)(belief, rows, v, out);
}

}  // namespace beliefbench::kernels
#endif
