#pragma once

#include <beliefbench/learner.hpp>
#include <vector>

#include "core/matrix.hpp"
#include "kernels/rng.hpp"

namespace beliefbench::online {

// Langevin's noise on every weight, at the cost of the non-zero inputs only. A sum of Gaussians is
// Gaussian, so an input's weights get all the noise they are owed when they are next read.
class LazyNoise {
 public:
  LazyNoise(double temperature, const Rng& rng) : temperature_(temperature), rng_(rng) {}

  void widen(std::size_t inputs) { paid_.resize(inputs); }
  // One step at this learning rate has passed.
  void accrue(float rate) { variance_ += 2 * rate * temperature_; }
  // Brings the rows of `weights` (inputs x outputs) that `x` reads up to date.
  void pay(Row x, MatrixView weights);

 private:
  double temperature_;
  Rng rng_;
  double variance_ = 0;       // Of all steps so far.
  std::vector<double> paid_;  // For each input, variance_ at its last payment.
  Matrix draws_;
};

}  // namespace beliefbench::online
