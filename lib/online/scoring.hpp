// Scores of predicted class probabilities.
#pragma once

#include <array>
#include <span>

#include "core/run.hpp"

namespace beliefbench::online {

// Error and log loss. A probability counts as at least 1e-7, so the loss stays finite.
class Tally {
 public:
  // Returns the predicted class. Throws Diverged where the probabilities are not finite.
  int add(std::span<const float> probabilities, int label);

  [[nodiscard]] std::size_t count() const { return count_; }
  [[nodiscard]] double error() const;
  [[nodiscard]] double log_loss() const;

 private:
  std::size_t count_ = 0;
  std::size_t mistakes_ = 0;
  // The likelihood is exp(log_sum_) product_: a product costs far less than a logarithm.
  double log_sum_ = 0;
  double product_ = 1;
};

// How the answer's probability compares with its accuracy, in 15 equal bins.
class Calibration {
 public:
  void add(float confidence, bool correct);

  // The mean over examples of their bin's |confidence - accuracy|.
  [[nodiscard]] double error() const;
  [[nodiscard]] Series filled_bins() const;

 private:
  struct Bin {
    double count = 0;
    double confidence = 0;
    double correct = 0;
  };
  std::array<Bin, 15> bins_{};
};

}  // namespace beliefbench::online
