#include "math/blocked_gaussian.hpp"

#include <Eigen/Dense>

#include "core/archive.hpp"
#include "support/numbers.hpp"

namespace beliefbench::math {
using namespace testing;

// The belief starts below the size at which blocks are used, and grows twice in mid-block.
TEST_CASE("blocked updates equal the Kalman filter's, through growth, forgetting and saving") {
  const double density = GENERATE(0.1, 1.0);
  on_every_target([&] {
    constexpr Eigen::Index most = 131;
    Eigen::VectorXd mean = Eigen::VectorXd::Zero(most);
    Eigen::MatrixXd covariance = 2 * Eigen::MatrixXd::Identity(most, most);
    BlockedGaussian belief(2);
    Rng rng(1);
    double gap = 0;
    for (int round = 0; round < 150; ++round) {
      const std::uint32_t size = round < 10 ? 20 : (round < 55 ? 96 : most);
      belief.widen(size);
      if (round == 100) {
        Archive saving;
        saving(belief);
        belief = BlockedGaussian(2);
        belief.widen(size);
        Archive(saving.bytes())(belief);
      }
      std::vector<std::uint32_t> indices;
      std::vector<float> values;
      Eigen::VectorXd x = Eigen::VectorXd::Zero(most);
      for (std::uint32_t i = 0; i < size; ++i) {
        if (rng.uniform() >= density) continue;
        indices.push_back(i);
        x[i] = values.emplace_back(static_cast<float>(rng.uniform() - 0.5));
        covariance(i, i) += 0.01 * (2 - covariance(i, i));
      }
      belief.forget({indices, values}, 0.01);
      const Eigen::VectorXd u = covariance * x;
      gap = std::max(
          {gap, std::abs(belief.variance_at({indices, values}) - x.dot(u)),
           std::abs(belief.mean_at({indices, values}) - x.dot(mean)),
           std::abs(belief.mean_spread() - covariance.diagonal().head(size).cwiseSqrt().mean())});
      const double slope = rng.uniform() - 0.5;
      belief.observe({indices, values}, slope, 0.7);
      mean += slope * u / (1 + 0.7 * x.dot(u));
      covariance -= 0.7 * u * u.transpose() / (1 + 0.7 * x.dot(u));
    }
    CHECK(gap < 1e-12);
  });
}

}  // namespace beliefbench::math
