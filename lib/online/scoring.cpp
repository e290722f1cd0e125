#include "online/scoring.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace beliefbench::online {

int Tally::add(std::span<const float> probabilities, int label) {
  int answer = 0;
  float largest = probabilities[0];
  float sum = largest;
  for (std::size_t c = 1; c < probabilities.size(); ++c) {
    answer += static_cast<int>(probabilities[c] > largest) * (static_cast<int>(c) - answer);
    largest = std::max(largest, probabilities[c]);
    sum += probabilities[c];
  }
  ++count_;
  if (!std::isfinite(sum)) throw Diverged(fmt::format("prediction {} is not finite", count_));
  mistakes_ += static_cast<std::size_t>(answer != label);
  product_ *= std::max<double>(probabilities[static_cast<std::size_t>(label)], 1e-7);
  if (product_ < 1e-290) {
    log_sum_ += std::log(product_);
    product_ = 1;
  }
  return answer;
}

double Tally::error() const { return static_cast<double>(mistakes_) / static_cast<double>(count_); }

double Tally::log_loss() const {
  return std::abs(log_sum_ + std::log(product_)) / static_cast<double>(count_);
}

void Calibration::add(float confidence, bool correct) {
  const auto position = static_cast<std::size_t>(std::clamp(confidence, 0.0F, 1.0F) *
                                                 static_cast<float>(bins_.size()));
  Bin& bin = bins_[std::min(position, bins_.size() - 1)];
  bin.count += 1;
  bin.confidence += confidence;
  bin.correct += correct ? 1 : 0;
}

double Calibration::error() const {
  double gap = 0;
  double count = 0;
  for (const Bin& bin : bins_) {
    gap += std::abs(bin.confidence - bin.correct);
    count += bin.count;
  }
  return gap / count;
}

Series Calibration::filled_bins() const {
  Series series;
  for (const Bin& bin : bins_) {
    if (bin.count == 0) continue;
    series["confidence"].push_back(bin.confidence / bin.count);
    series["accuracy"].push_back(bin.correct / bin.count);
    series["count"].push_back(bin.count);
  }
  return series;
}

}  // namespace beliefbench::online
