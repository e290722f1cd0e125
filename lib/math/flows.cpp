#include "math/flows.hpp"

#include <algorithm>
#include <cmath>

#include "kernels/diagonal_flow.hpp"
#include "kernels/vector_ops.hpp"

namespace beliefbench::math {

double flow_stretch(double u, double v, double k, bool non_expansive) {
  const double q = u * u + k;
  const double a = (u * v + std::sqrt(u * u * v * v + 4 * k * q)) / (2 * q);
  return non_expansive ? std::min(a, 1.0) : a;
}

void SphericalBelief::sample(std::span<const float> draws, std::span<float> out) const {
  std::ranges::copy(mean, out.begin());
  kernels::add_scaled(static_cast<float>(spread), draws, out);
}

void SphericalBelief::flow(std::span<const float> draws, std::span<float> stepped) {
  const std::span<float> e = stepped;
  kernels::add_scaled(-1, mean, e);
  const double u = std::sqrt(kernels::dot(draws, draws));
  const double v = std::sqrt(kernels::dot(e, e)) / spread;
  if (v == 0) return;
  const double a = flow_stretch(u, v, static_cast<double>(mean.size()), non_expansive);
  kernels::add_scaled(static_cast<float>(1 - a * u / v), e, mean);
  spread = std::max<double>(a * spread, kernels::least_spread);
}

void FullBelief::sample(const Eigen::VectorXd& draws, Eigen::VectorXd& out) const {
  out = mean;
  out.noalias() += factor.triangularView<Eigen::Lower>() * draws;
}

void FullBelief::flow(const Eigen::VectorXd& draws, Eigen::VectorXd& step) {
  Eigen::VectorXd& p = step;  // Becomes the whitened e.
  factor.triangularView<Eigen::Lower>().solveInPlace(p);
  p += draws;
  const double u = draws.norm();
  const double v = p.norm();
  if (v == 0) return;
  const double a = flow_stretch(u, v, 1, non_expansive);

  // S' = L (I + c p p') L'. The middle factor has a closed-form Cholesky factor (Gill, Golub,
  // Murray and Saunders 1974) in t_j = 1 + c sum_{i <= j} p_i^2. Going down from t_d = a^2 a
  // contraction only adds to t, so no cancellation can make it negative.
  const double c = (a * a - 1) / (v * v);
  const Eigen::Index d = mean.size();
  suffix_sum.setZero(d);  // sum_{i > j} p_i L_i, and in the end e.
  double t = a * a;
  for (Eigen::Index j = d - 1; j >= 0; --j) {
    const double before = std::max(t - c * p[j] * p[j], std::min(t, 1.0));
    const double own = std::sqrt(t / before);
    const double mixed = c * p[j] * own / t;
    auto column = factor.col(j).tail(d - j);
    auto later = suffix_sum.tail(d - j);
    later += p[j] * column;
    column = (own - mixed * p[j]) * column + mixed * later;
    t = before;
  }
  mean += (1 - a * u / v) * suffix_sum;
}

}  // namespace beliefbench::math
