#include "kernels/covariance.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/covariance.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

using DoubleTag = hn::CappedTag<double, 8>;
using OneDouble = hn::CappedTag<double, 1>;
constexpr std::size_t double_width = hn::MaxLanes(DoubleTag{});

// Calls body(j, tag) over [first, n), with whole vectors and then single lanes.
template <class Body>
HWY_INLINE void for_each_double(std::size_t first, std::size_t n, const Body& body) {
  std::size_t j = first;
  for (; j + double_width <= n; j += double_width) body(j, DoubleTag{});
  for (; j < n; ++j) body(j, OneDouble{});
}

template <std::size_t Vectors, class Tag>
HWY_INLINE void combine_columns(Tag tag, Row x, View<const double> matrix, double* out) {
  constexpr std::size_t lanes = hn::MaxLanes(Tag{});
  Registers<hn::Vec<Tag>, Vectors> sums;
  sums.fill(hn::Zero(tag));
  for (std::size_t k = 0; k < x.values.size(); ++k) {
    const double* row = &matrix(x.indices[k], 0);
    const auto value = hn::Set(tag, x.values[k]);
    HWY_UNROLL(8)
    for (std::size_t v = 0; v < Vectors; ++v)
      sums[v] = hn::MulAdd(value, hn::LoadU(tag, row + v * lanes), sums[v]);
  }
  HWY_UNROLL(8)
  for (std::size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[v], tag, out + v * lanes);
}

// Takes as many blocks of columns from `first` on as fit, and moves `first` past them.
template <std::size_t Vectors>
HWY_INLINE void combine_blocks(Row x, View<const double> matrix, std::span<double> out,
                               std::size_t& first) {
  constexpr std::size_t columns = Vectors * double_width;
  for (; first + columns <= out.size(); first += columns)
    combine_columns<Vectors>(DoubleTag{}, x, matrix.col_range(first, columns), &out[first]);
}

void combine_rows(Row x, View<const double> matrix, std::span<double> out) {
  std::size_t first = 0;
  // A lone sum waits for each of its additions, so even the last columns go in blocks.
  combine_blocks<8>(x, matrix, out, first);
  combine_blocks<6>(x, matrix, out, first);
  combine_blocks<4>(x, matrix, out, first);
  combine_blocks<3>(x, matrix, out, first);
  combine_blocks<2>(x, matrix, out, first);
  for_each_double(first, out.size(), [=](std::size_t j, auto tag) BELIEFBENCH_INLINED {
    combine_columns<1>(tag, x, matrix.col_range(j, hn::Lanes(tag)), &out[j]);
  });
}

void subtract_outer(std::span<const double> v, View<double> matrix) {
  for (std::size_t i = 0; i < matrix.rows; ++i) {
    double* row = &matrix(i, 0);
    const double factor = v[i];
    for_each_double(0, v.size(), [=](std::size_t j, auto tag) BELIEFBENCH_INLINED {
      hn::StoreU(
          hn::NegMulAdd(hn::Set(tag, factor), hn::LoadU(tag, &v[j]), hn::LoadU(tag, row + j)), tag,
          row + j);
    });
  }
}

// Rows [i, i + Rows) of the Gram matrix, up to the diagonal, a vector of columns at a time.
template <std::size_t Rows, bool Subtract = false>
HWY_INLINE void add_gram_rows(View<const double> rows, std::size_t i, View<double> gram) {
  for_each_double(0, i + Rows, [=](std::size_t j, auto tag) BELIEFBENCH_INLINED {
    Registers<hn::Vec<decltype(tag)>, Rows> sums;
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < Rows; ++r) sums[r] = hn::LoadU(tag, &gram(i + r, j));
    for (std::size_t k = 0; k < rows.rows; ++k) {
      const auto right = hn::LoadU(tag, &rows(k, j));
      HWY_UNROLL(8)
      for (std::size_t r = 0; r < Rows; ++r) {
        const auto left = hn::Set(tag, rows(k, i + r));
        sums[r] = Subtract ? hn::NegMulAdd(left, right, sums[r]) : hn::MulAdd(left, right, sums[r]);
      }
    }
    HWY_UNROLL(8)
    for (std::size_t r = 0; r < Rows; ++r) hn::StoreU(sums[r], tag, &gram(i + r, j));
  });
}

void add_gram(View<const double> rows, View<double> gram) {
  std::size_t i = 0;
  for (; i + 8 <= gram.rows; i += 8) add_gram_rows<8>(rows, i, gram);
  for (; i < gram.rows; ++i) add_gram_rows<1>(rows, i, gram);
}

void subtract_gram(View<const double> rows, View<double> matrix) {
  for (std::size_t i = 0; i < matrix.rows; i += 8) {
    add_gram_rows<8, true>(rows, i, matrix);
    // Mirrored while these eight rows are still in the cache.
    for (std::size_t j = 0; j < i; ++j) {
      HWY_UNROLL(8)
      for (std::size_t r = 0; r < 8; ++r) matrix(j, i + r) = matrix(i + r, j);
    }
  }
}

template <std::size_t Vectors, class Tag>
HWY_INLINE void subtract_columns(Tag tag, std::span<const double> coefficients,
                                 View<const double> rows, std::size_t first, double* out) {
  constexpr std::size_t lanes = hn::MaxLanes(Tag{});
  Registers<hn::Vec<Tag>, Vectors> sums;
  HWY_UNROLL(8)
  for (std::size_t v = 0; v < Vectors; ++v) sums[v] = hn::LoadU(tag, out + first + v * lanes);
  for (std::size_t k = 0; k < coefficients.size(); ++k) {
    const auto coefficient = hn::Set(tag, coefficients[k]);
    HWY_UNROLL(8)
    for (std::size_t v = 0; v < Vectors; ++v)
      sums[v] = hn::NegMulAdd(coefficient, hn::LoadU(tag, &rows(k, first + v * lanes)), sums[v]);
  }
  HWY_UNROLL(8)
  for (std::size_t v = 0; v < Vectors; ++v) hn::StoreU(sums[v], tag, out + first + v * lanes);
}

void subtract_rows(std::span<const double> coefficients, View<const double> rows,
                   std::span<double> out) {
  std::size_t first = 0;
  for (; first + 8 * double_width <= out.size(); first += 8 * double_width)
    subtract_columns<8>(DoubleTag{}, coefficients, rows, first, out.data());
  for_each_double(first, out.size(), [=](std::size_t j, auto tag) BELIEFBENCH_INLINED {
    subtract_columns<1>(tag, coefficients, rows, j, out.data());
  });
}

void widen_scaled(double factor, std::span<const float> x, std::span<double> out) {
  for_each_double(0, x.size(), [=](std::size_t j, auto tag) BELIEFBENCH_INLINED {
    const hn::Rebind<float, decltype(tag)> narrow;
    hn::StoreU(hn::Set(tag, factor) * hn::PromoteTo(tag, hn::LoadU(narrow, &x[j])), tag, &out[j]);
  });
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(combine_rows);
void combine_rows(Row x, View<const double> matrix, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(combine_rows)(x, matrix, out);
}

HWY_EXPORT(subtract_outer);
void subtract_outer(std::span<const double> v, View<double> matrix) {
  HWY_DYNAMIC_DISPATCH(subtract_outer)(v, matrix);
}

HWY_EXPORT(add_gram);
void add_gram(View<const double> rows, View<double> gram) {
  HWY_DYNAMIC_DISPATCH(add_gram)(rows, gram);
}

HWY_EXPORT(subtract_gram);
void subtract_gram(View<const double> rows, View<double> matrix) {
  HWY_DYNAMIC_DISPATCH(subtract_gram)(rows, matrix);
}

HWY_EXPORT(subtract_rows);
void subtract_rows(std::span<const double> coefficients, View<const double> rows,
                   std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(subtract_rows)(coefficients, rows, out);
}

HWY_EXPORT(widen_scaled);
void widen_scaled(double factor, std::span<const float> x, std::span<double> out) {
  HWY_DYNAMIC_DISPATCH(widen_scaled)(factor, x, out);
}

}  // namespace beliefbench::kernels
#endif
