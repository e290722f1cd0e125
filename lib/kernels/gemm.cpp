#include "kernels/gemm.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/gemm.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

// A tile of the result stays in registers: 6 x 2 vectors where there are 16, 6 x 4 where 32.
constexpr std::size_t tile_rows = 6;
constexpr std::size_t tile_vectors = HWY_ARCH_X86 && width < 16 ? 2 : 4;
// A tile one vector wide cannot hide the latency of a multiply-add, so such a remainder joins the
// last panel, whose tiles then have fewer rows.
constexpr std::size_t last_vectors = tile_vectors + 1;
constexpr std::size_t last_rows = 4;
constexpr std::size_t panel_cols = tile_vectors * width;
// A panel of b stays in the first-level cache and a block of a in the second.
constexpr std::size_t panel_depth = 256;
constexpr std::size_t block_rows = 40 * tile_rows;
// Copying a panel together pays only when several tiles read it.
constexpr std::size_t rows_worth_packing = 8 * tile_rows;

// The left factor is read one number at a time, so two strides serve it and its transpose.
struct Left {
  const float* data;
  std::size_t row_stride;
  std::size_t depth_stride;
};

// Part of the result. Its sums begin at `start`, which may be `c` itself, a repeated row, or null.
struct Result {
  MatrixView c;
  ConstMatrixView start;
  bool add_square;

  [[nodiscard]] Result part(std::size_t row, std::size_t rows, std::size_t col,
                            std::size_t cols) const {
    return {c.row_range(row, rows).col_range(col, cols),
            start.data == nullptr ? start : start.row_range(row, rows).col_range(col, cols),
            add_square};
  }
};

// `last` accesses the tile's last vector of each row.
template <std::size_t Rows, std::size_t Vectors, class Last>
HWY_INLINE void multiply_tile(Left a, ConstMatrixView b, const Result& out, Last last) {
  const auto load = [&](const float* row, std::size_t v) BELIEFBENCH_INLINED {
    return v + 1 == Vectors ? last.load(row + v * width) : Whole::load(row + v * width);
  };
  Registers<Vec, Rows * Vectors> sums;
  HWY_UNROLL(24)
  for (std::size_t i = 0; i < Rows * Vectors; ++i) {
    sums[i] = out.start.data != nullptr ? load(&out.start(i / Vectors, 0), i % Vectors) : splat(0);
  }
  // Prefetch the result, so that it is in the cache when the sums are done.
  HWY_UNROLL(6)
  for (std::size_t r = 0; r < Rows; ++r) __builtin_prefetch(&out.c(r, 0), 1);
  HWY_UNROLL(2)
  for (std::size_t k = 0; k < b.rows; ++k) {
    Registers<Vec, Vectors> right;
    HWY_UNROLL(8)
    for (std::size_t v = 0; v < Vectors; ++v) right[v] = load(&b(k, 0), v);
    HWY_UNROLL(6)
    for (std::size_t r = 0; r < Rows; ++r) {
      const Vec left = splat(a.data[r * a.row_stride + k * a.depth_stride]);
      HWY_UNROLL(8)
      for (std::size_t v = 0; v < Vectors; ++v) {
        sums[r * Vectors + v] = hn::MulAdd(left, right[v], sums[r * Vectors + v]);
      }
    }
  }
  HWY_UNROLL(24)
  for (std::size_t i = 0; i < Rows * Vectors; ++i) {
    float* row = &out.c(i / Vectors, 0);
    const std::size_t v = i % Vectors;
    const Vec sum = out.add_square ? hn::MulAdd(sums[i], sums[i], load(row, v)) : sums[i];
    if (v + 1 == Vectors) {
      last.store(sum, row + v * width);
    } else {
      Whole::store(sum, row + v * width);
    }
  }
}

// `count` tiles, one below the other from row `first`.
template <std::size_t Rows, std::size_t Vectors, class Last>
HWY_NOINLINE void multiply_tiles(const Left& left, const ConstMatrixView& right,
                                 const Result& result, std::size_t first, std::size_t count,
                                 Last last) {
  // Local copies cannot alias the result, so the compiler keeps them in registers.
  const Left a = left;
  const ConstMatrixView b = right;
  const Result out = result;
  for (std::size_t r = first; count > 0; --count, r += Rows) {
    multiply_tile<Rows, Vectors>({a.data + r * a.row_stride, a.row_stride, a.depth_stride}, b,
                                 out.part(r, Rows, 0, out.c.cols), last);
  }
}

// Tiles of few rows are slow, so the rows are divided evenly: 8 go as 4 + 4, not as 6 + 2.
template <std::size_t Vectors, std::size_t Rows = (Vectors > tile_vectors ? last_rows : tile_rows),
          class Last>
HWY_INLINE void multiply_rows(const Left& a, const ConstMatrixView& b, const Result& out, Last last,
                              std::size_t first = 0) {
  const std::size_t rest = out.c.rows - first;
  const std::size_t tiles = hwy::DivCeil(rest, Rows);
  const std::size_t full = rest - std::min(rest, tiles * (Rows - 1));
  if (full > 0) multiply_tiles<Rows, Vectors>(a, b, out, first, full, last);
  if constexpr (Rows > 1) {
    if (full < tiles) multiply_rows<Vectors, Rows - 1>(a, b, out, last, first + full * Rows);
  }
}

template <std::size_t Vectors = last_vectors>
void multiply_panel(const Left& a, const ConstMatrixView& b, const Result& out) {
  if (b.cols == Vectors * width) {
    multiply_rows<Vectors>(a, b, out, Whole{});
  } else if (b.cols > (Vectors - 1) * width) {
    multiply_rows<Vectors>(a, b, out, Tail{b.cols % width});
  } else if constexpr (Vectors > 1) {
    multiply_panel<Vectors - 1>(a, b, out);
  }
}

// With one or two rows, only wide tiles have enough independent sums. Returns the columns done.
template <std::size_t Rows>
std::size_t multiply_thin(const Left& a, ConstMatrixView b, const Result& out) {
  constexpr std::size_t cols = 8 / Rows * width;
  std::size_t j = 0;
  for (; j + cols <= b.cols; j += cols) {
    multiply_tiles<Rows, 8 / Rows>(a, b.col_range(j, cols), out.part(0, Rows, j, cols), 0, 1,
                                   Whole{});
  }
  return j;
}

void multiply_block(const Left& a, ConstMatrixView b, const Result& out) {
  const std::size_t rows = out.c.rows;
  alignas(64) std::array<float, panel_depth * panel_cols> packed;  // NOLINT(*-member-init)
  std::size_t j = 0;
  if (rows <= 2) j = rows == 1 ? multiply_thin<1>(a, b, out) : multiply_thin<2>(a, b, out);
  while (j < b.cols) {
    const std::size_t cols = b.cols - j <= last_vectors * width ? b.cols - j : panel_cols;
    ConstMatrixView panel = b.col_range(j, cols);
    if (rows >= rows_worth_packing && b.rows <= panel_depth && cols == panel_cols) {
      for (std::size_t i = 0; i < b.rows; ++i) {
        HWY_UNROLL(4)
        for (std::size_t v = 0; v < panel_cols; v += width) {
          Whole::store(Whole::load(&panel(i, v)), &packed[i * panel_cols + v]);
        }
      }
      panel = {packed.data(), b.rows, cols, panel_cols};
    }
    multiply_panel(a, panel, out.part(0, rows, j, cols));
    j += cols;
  }
}

void multiply_blocks(Left a, ConstMatrixView b, const Result& out) {
  const MatrixView c = out.c;
  // A square needs the whole sum first. Otherwise the depth is cut into equal parts.
  const std::size_t cuts =
      out.add_square ? 1 : std::max<std::size_t>(1, hwy::DivCeil(b.rows, panel_depth));
  for (std::size_t r = 0; r < c.rows; r += block_rows) {
    const std::size_t rows = std::min(block_rows, c.rows - r);
    for (std::size_t cut = 0; cut < cuts; ++cut) {
      const std::size_t k = b.rows * cut / cuts;
      const std::size_t depth = b.rows * (cut + 1) / cuts - k;
      multiply_block({a.data + r * a.row_stride + k * a.depth_stride, a.row_stride, a.depth_stride},
                     b.row_range(k, depth),
                     (cut == 0 ? out : Result{c, c, false}).part(r, rows, 0, c.cols));
    }
  }
}

Result result_into(MatrixView c, Into into) {
  return {c, into == Into::add ? c : MatrixView{}, into == Into::add_square};
}

void multiply(ConstMatrixView a, ConstMatrixView b, MatrixView c, Into into) {
  multiply_blocks({a.data, a.stride, 1}, b, result_into(c, into));
}

void multiply_with_bias(ConstMatrixView a, ConstMatrixView b, std::span<const float> bias,
                        MatrixView c) {
  multiply_blocks({a.data, a.stride, 1}, b, {c, {bias.data(), c.rows, c.cols, 0}, false});
}

void multiply_transposed(ConstMatrixView a, ConstMatrixView b, MatrixView c, Into into) {
  multiply_blocks({a.data, 1, a.stride}, b, result_into(c, into));
}

HWY_INLINE void transpose_4x4(ConstMatrixView a, MatrixView out) {
#if HWY_TARGET == HWY_SCALAR
  for (std::size_t i = 0; i < 16; ++i) out(i % 4, i / 4) = a(i / 4, i % 4);
#else
  const hn::FixedTag<float, 4> four;
  const auto row = [&](std::size_t r) BELIEFBENCH_INLINED { return hn::LoadU(four, &a(r, 0)); };
  const auto even_low = hn::InterleaveLower(four, row(0), row(2));
  const auto odd_low = hn::InterleaveLower(four, row(1), row(3));
  const auto even_high = hn::InterleaveUpper(four, row(0), row(2));
  const auto odd_high = hn::InterleaveUpper(four, row(1), row(3));
  hn::StoreU(hn::InterleaveLower(four, even_low, odd_low), four, &out(0, 0));
  hn::StoreU(hn::InterleaveUpper(four, even_low, odd_low), four, &out(1, 0));
  hn::StoreU(hn::InterleaveLower(four, even_high, odd_high), four, &out(2, 0));
  hn::StoreU(hn::InterleaveUpper(four, even_high, odd_high), four, &out(3, 0));
#endif
}

void transpose(ConstMatrixView a, MatrixView out) {
  constexpr std::size_t strip = 16;  // One cache line of each output row.
  const std::size_t rows = a.rows / 4 * 4;
  const std::size_t cols = a.cols / 4 * 4;
  for (std::size_t first = 0; first < rows; first += strip) {
    for (std::size_t c = 0; c < cols; c += 4) {
      for (std::size_t r = first; r < std::min(rows, first + strip); r += 4) {
        transpose_4x4(a.row_range(r, 4).col_range(c, 4), out.row_range(c, 4).col_range(r, 4));
      }
    }
  }
  for (std::size_t r = 0; r < a.rows; ++r) {
    for (std::size_t c = r < rows ? cols : 0; c < a.cols; ++c) out(c, r) = a(r, c);
  }
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(multiply);
void multiply(ConstMatrixView a, ConstMatrixView b, MatrixView c, Into into) {
  HWY_DYNAMIC_DISPATCH(multiply)(a, b, c, into);
}

HWY_EXPORT(multiply_with_bias);
void multiply_with_bias(ConstMatrixView a, ConstMatrixView b, std::span<const float> bias,
                        MatrixView c) {
  HWY_DYNAMIC_DISPATCH(multiply_with_bias)(a, b, bias, c);
}

HWY_EXPORT(multiply_transposed);
void multiply_transposed(ConstMatrixView a, ConstMatrixView b, MatrixView c, Into into) {
  HWY_DYNAMIC_DISPATCH(multiply_transposed)(a, b, c, into);
}

HWY_EXPORT(transpose);
void transpose(ConstMatrixView a, MatrixView out) { HWY_DYNAMIC_DISPATCH(transpose)(a, out); }

}  // namespace beliefbench::kernels
#endif
