#include "kernels/sparse_rows.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse_rows.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

// The sums of up to 13 vectors of columns stay in registers while the rows go by.
template <std::size_t Vectors = 13>
void add_columns(Row x, ConstMatrixView weights, std::span<float> out) {
  if constexpr (Vectors > 1) {
    if (out.size() <= (Vectors - 1) * width) return add_columns<Vectors - 1>(x, weights, out);
  }
  const auto sum_rows = [&](auto last) BELIEFBENCH_INLINED {
    constexpr std::size_t end = (Vectors - 1) * width;
    Registers<Vec, Vectors> sums;
    HWY_UNROLL(13)
    for (std::size_t v = 0; v + 1 < Vectors; ++v) sums[v] = Whole::load(&out[v * width]);
    sums.back() = last.load(&out[end]);
    for (std::size_t k = 0; k < x.values.size(); ++k) {
      const float* row = &weights(x.indices[k], 0);
      const Vec value = splat(x.values[k]);
      HWY_UNROLL(13)
      for (std::size_t v = 0; v + 1 < Vectors; ++v) {
        sums[v] = hn::MulAdd(value, Whole::load(row + v * width), sums[v]);
      }
      sums.back() = hn::MulAdd(value, last.load(row + end), sums.back());
    }
    HWY_UNROLL(13)
    for (std::size_t v = 0; v + 1 < Vectors; ++v) Whole::store(sums[v], &out[v * width]);
    last.store(sums.back(), &out[end]);
  };
  if (out.size() == Vectors * width) {
    sum_rows(Whole{});
  } else {
    sum_rows(Tail{out.size() % width});
  }
}

void add_row_product(Row x, ConstMatrixView weights, std::span<float> out) {
  for (std::size_t j = 0; j < out.size(); j += 13 * width) {
    const std::size_t cols = std::min(13 * width, out.size() - j);
    add_columns(x, weights.col_range(j, cols), out.subspan(j, cols));
  }
}

void add_outer(Row x, std::span<const float> step, MatrixView weights) {
  for (std::size_t k = 0; k < x.values.size(); ++k) {
    float* row = &weights(x.indices[k], 0);
    const float value = x.values[k];
    for_each_vector(step.size(), [=](std::size_t j, auto at) BELIEFBENCH_INLINED {
      at.store(hn::MulAdd(splat(value), at.load(&step[j]), at.load(row + j)), row + j);
    });
  }
}

template <std::size_t Rows>
HWY_INLINE void update_and_add_rows(std::span<const float> earlier, std::span<const float> step,
                                    Row x, std::size_t first, MatrixView weights,
                                    std::span<float> out) {
  std::array<float*, Rows> rows{};
  std::array<float, Rows> before{};
  std::array<float, Rows> now{};
  HWY_UNROLL(4)
  for (std::size_t r = 0; r < Rows; ++r) {
    rows[r] = &weights(x.indices[first + r], 0);
    before[r] = earlier[first + r];
    now[r] = x.values[first + r];
  }
  for_each_vector(out.size(), [=](std::size_t j, auto at) BELIEFBENCH_INLINED {
    const Vec change = at.load(&step[j]);
    Vec sum = at.load(&out[j]);
    HWY_UNROLL(4)
    for (std::size_t r = 0; r < Rows; ++r) {
      const Vec weight = hn::MulAdd(splat(before[r]), change, at.load(rows[r] + j));
      at.store(weight, rows[r] + j);
      sum = hn::MulAdd(splat(now[r]), weight, sum);
    }
    at.store(sum, &out[j]);
  });
}

void add_outer_then_product(std::span<const float> earlier, std::span<const float> step, Row x,
                            bool backwards, MatrixView weights, std::span<float> out) {
  constexpr std::size_t group = 4;
  const std::size_t groups = earlier.size() / group;
  for (std::size_t g = 0; g < groups; ++g) {
    update_and_add_rows<group>(earlier, step, x, group * (backwards ? groups - 1 - g : g), weights,
                               out);
  }
  for (std::size_t k = groups * group; k < earlier.size(); ++k) {
    update_and_add_rows<1>(earlier, step, x, k, weights, out);
  }
}

void add_squared_row_product(Row x, ConstMatrixView weights, std::span<float> out) {
  for_each_vector(out.size(), [=](std::size_t j, auto at) BELIEFBENCH_INLINED {
    Vec sum = at.load(&out[j]);
    for (std::size_t k = 0; k < x.values.size(); ++k) {
      const Vec term = splat(x.values[k]) * at.load(&weights(x.indices[k], j));
      sum = hn::MulAdd(term, term, sum);
    }
    at.store(sum, &out[j]);
  });
}

void row_dots(std::span<const std::uint32_t> rows, ConstMatrixView weights,
              std::span<const float> v, std::span<float> out) {
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const float* row = &weights(rows[k], 0);
    out[k] =
        dot_with(v, [=](std::size_t j, auto at) BELIEFBENCH_INLINED { return at.load(row + j); });
  }
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(add_row_product);
void add_row_product(Row x, ConstMatrixView weights, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(add_row_product)(x, weights, out);
}

HWY_EXPORT(add_outer);
void add_outer(Row x, std::span<const float> step, MatrixView weights) {
  HWY_DYNAMIC_DISPATCH(add_outer)(x, step, weights);
}

HWY_EXPORT(add_outer_then_product);
void add_outer_then_product(std::span<const float> earlier, std::span<const float> step, Row x,
                            bool backwards, MatrixView weights, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(add_outer_then_product)(earlier, step, x, backwards, weights, out);
}

HWY_EXPORT(add_squared_row_product);
void add_squared_row_product(Row x, ConstMatrixView weights, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(add_squared_row_product)(x, weights, out);
}

HWY_EXPORT(row_dots);
void row_dots(std::span<const std::uint32_t> rows, ConstMatrixView weights,
              std::span<const float> v, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(row_dots)(rows, weights, v, out);
}

}  // namespace beliefbench::kernels
#endif
