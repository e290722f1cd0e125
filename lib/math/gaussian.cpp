#include "math/gaussian.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "kernels/covariance.hpp"

namespace beliefbench::math {
namespace {

// Scratch of the calling thread, so that threads can share a const Gaussian.
std::span<double> scratch_vector(std::size_t size) {
  thread_local std::vector<double> scratch;
  scratch.resize(std::max(size, scratch.size()));
  return {scratch.data(), size};
}

}  // namespace

double dot_at(Row x, std::span<const double> dense) {
  const std::size_t size = x.values.size();
  const auto sum = [&](const auto& term) {
    std::array<double, 4> sums{};  // Apart, so that the additions overlap.
    std::size_t k = 0;
    for (; k + 4 <= size; k += 4) {
      sums = {sums[0] + term(k), sums[1] + term(k + 1), sums[2] + term(k + 2),
              sums[3] + term(k + 3)};
    }
    for (; k < size; ++k) sums[0] += term(k);
    return (sums[0] + sums[1]) + (sums[2] + sums[3]);
  };
  // Indices ascend, so this row has no gaps, and its terms can be loaded as vectors.
  if (size > 0 && x.indices.back() + 1 == size)
    return sum([&](std::size_t k) { return x.values[k] * dense[k]; });
  return sum([&](std::size_t k) { return x.values[k] * dense[x.indices[k]]; });
}

void Gaussian::widen(std::size_t size) {
  if (size == mean_.size()) return;
  const std::size_t stride = (size + 7) / 8 * 8;
  decltype(covariance_) wider(stride * stride);
  for (std::size_t i = 0; i < size; ++i) {
    if (i < mean_.size()) {
      std::ranges::copy(covariance().row(i), &wider[i * stride]);
    } else {
      wider[i * stride + i] = prior_variance_;
    }
  }
  covariance_ = std::move(wider);
  stride_ = stride;
  mean_.resize(size);
}

double Gaussian::mean_at(Row x) const { return dot_at(x, mean_); }

double Gaussian::covariance_times(Row x, std::span<double> out) const {
  kernels::combine_rows(x, covariance(), out);
  return std::max(dot_at(x, out), 0.0);
}

double Gaussian::variance_at(Row x) const {
  if (4 * x.values.size() > size()) return covariance_times(x, scratch_vector(stride_));
  // A sparse row meets few entries, and symmetry halves them.
  double half = 0;
  for (std::size_t k = 0; k < x.values.size(); ++k) {
    const std::span<const double> row = covariance().row(x.indices[k]);
    const Row before{x.indices.first(k), x.values.first(k)};
    half += x.values[k] * (dot_at(before, row) + x.values[k] * row[x.indices[k]] / 2);
  }
  return std::max(2 * half, 0.0);
}

double Gaussian::observe(Row x, double slope, double curvature) {
  const std::span<double> u = scratch_vector(stride_);
  const double q = 1 + curvature * covariance_times(x, u);
  const double gain = slope / q;
  const double root = std::sqrt(curvature / q);
  for (std::size_t i = 0; i < size(); ++i) {
    mean_[i] += gain * u[i];
    u[i] *= root;
  }
  kernels::subtract_outer(u, covariance());
  return q;
}

double DiagonalGaussian::covariance_at(Row x, Row y) const {
  double sum = 0;
  for (std::size_t k = 0, j = 0; k < x.values.size(); ++k) {
    while (j < y.values.size() && y.indices[j] < x.indices[k]) ++j;
    if (j < y.values.size() && y.indices[j] == x.indices[k])
      sum += weights_[x.indices[k]].second * x.values[k] * y.values[j];
  }
  return sum;
}

double DiagonalGaussian::mean_spread() const {
  double sum = 0;
  for (const auto& [mean, variance] : weights_) sum += std::sqrt(std::max(variance, 0.0));
  return sum / static_cast<double>(weights_.size());
}

void DiagonalGaussian::forget(Row x, double rate) {
  for (const std::uint32_t i : x.indices)
    weights_[i].second += rate * (prior_variance_ - weights_[i].second);
}

}  // namespace beliefbench::math
