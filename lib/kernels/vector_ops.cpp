#include "kernels/vector_ops.hpp"

#include <algorithm>

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/vector_ops.cpp"
#include <hwy/foreach_target.h>

#include "kernels/simd-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace beliefbench::kernels::HWY_NAMESPACE {

double dot(std::span<const float> a, std::span<const float> b) {
  // Short runs in single precision, added up in double, keep long sums accurate.
  constexpr std::size_t run = 64 * logical_lanes;
  double sum = 0;
  for (std::size_t first = 0; first < a.size(); first += run) {
    sum += dot_with(a.subspan(first, std::min(run, a.size() - first)),
                    [=](std::size_t j, auto at)
                        BELIEFBENCH_INLINED { return at.load(&b[first + j]); });
  }
  return sum;
}

void scale(float factor, std::span<const float> x, std::span<float> out) {
  for_each_vector(x.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    at.store(splat(factor) * at.load(&x[i]), &out[i]);
  });
}

void add_scaled(float factor, std::span<const float> x, std::span<float> out) {
  for_each_vector(x.size(), [=](std::size_t i, auto at) BELIEFBENCH_INLINED {
    at.store(hn::MulAdd(splat(factor), at.load(&x[i]), at.load(&out[i])), &out[i]);
  });
}

void product(ConstMatrixView a, ConstMatrixView b, MatrixView out) {
  for (std::size_t r = 0; r < out.rows; ++r) {
    for_each_vector(out.cols,
                    [x = a.row(r), y = b.row(r), z = out.row(r)](std::size_t i, auto at)
                        BELIEFBENCH_INLINED { at.store(at.load(&x[i]) * at.load(&y[i]), &z[i]); });
  }
}

void add_product(float factor, ConstMatrixView a, ConstMatrixView b, MatrixView out) {
  for (std::size_t r = 0; r < out.rows; ++r) {
    for_each_vector(out.cols, [factor, x = a.row(r), y = b.row(r), z = out.row(r)](
                                  std::size_t i, auto at) BELIEFBENCH_INLINED {
      at.store(hn::MulAdd(splat(factor) * at.load(&x[i]), at.load(&y[i]), at.load(&z[i])), &z[i]);
    });
  }
}

}  // namespace beliefbench::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace beliefbench::kernels {

HWY_EXPORT(dot);
double dot(std::span<const float> a, std::span<const float> b) {
  return HWY_DYNAMIC_DISPATCH(dot)(a, b);
}

HWY_EXPORT(scale);
void scale(float factor, std::span<const float> x, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(scale)(factor, x, out);
}

HWY_EXPORT(add_scaled);
void add_scaled(float factor, std::span<const float> x, std::span<float> out) {
  HWY_DYNAMIC_DISPATCH(add_scaled)(factor, x, out);
}

HWY_EXPORT(product);
void product(ConstMatrixView a, ConstMatrixView b, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(product)(a, b, out);
}

HWY_EXPORT(add_product);
void add_product(float factor, ConstMatrixView a, ConstMatrixView b, MatrixView out) {
  HWY_DYNAMIC_DISPATCH(add_product)(factor, a, b, out);
}

}  // namespace beliefbench::kernels
#endif
