#include <vector>

#include "online/method.hpp"

namespace beliefbench::online {
namespace {

// Predicts the class frequencies so far, with one count added to each.
class Majority final : public Learner {
 public:
  explicit Majority(int classes) : counts_(static_cast<std::size_t>(classes), 1), total_(classes) {}

  void widen(std::size_t /*features*/) override {}
  void predict(Row x, std::span<float> probabilities) override { classify(x, probabilities); }
  void learn(int label) override {
    counts_[static_cast<std::size_t>(label)] += 1;
    total_ += 1;
  }
  void classify(Row /*x*/, std::span<float> probabilities) override {
    for (std::size_t c = 0; c < counts_.size(); ++c)
      probabilities[c] = static_cast<float>(counts_[c] / total_);
  }

 private:
  std::vector<double> counts_;
  double total_;
};

}  // namespace

Method majority_method() {
  return {{"majority", "the class seen most often so far", false, {label_noise_option()}},
          [](const Options& /*options*/, int classes, const Rng& /*rng*/) {
            return std::make_unique<Majority>(classes);
          }};
}

}  // namespace beliefbench::online
