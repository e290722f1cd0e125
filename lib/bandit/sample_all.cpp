// Sample All: replay the whole buffer, with the pulled arm's loss under a trainable head. The head
// persists between retrainings and never makes a decision.
#include "bandit/retrainer.hpp"
#include "core/logistic.hpp"
#include "nn/head.hpp"

namespace beliefbench::bandit {
namespace {

class SampleAll final : public Retrainer {
 public:
  SampleAll(const Learning& learning, const Options& options, const Rng& rng)
      : learning_(learning),
        plan_(options),
        steps_(options.count("steps")),
        head_(learning.model.encoder().features(), learning.last_layer.arms(), rng.fork("head")) {}

  void retrain(const Rng& rng) override {
    const History& history = learning_.history;
    const bool real = learning_.last_layer.likelihood() == Likelihood::real;
    Deck deck(history.buffer_start(), history.size(), rng.fork("order"));
    nn::Head::Optimisers optimisers;
    for (std::size_t step = 0; step < steps_; ++step) {
      Minibatch batch;
      batch.add(history, deck, std::min(plan_.batch_size, history.size() - history.buffer_start()));
      // Squared loss for real rewards, else logistic.
      const auto pulled_arm_loss = [&](std::size_t k, std::span<float> scores) {
        const float score = scores[batch.arms[k]];
        std::ranges::fill(scores, 0);
        scores[batch.arms[k]] = (real ? score : sigmoid(score)) - batch.rewards[k];
      };
      head_.train(learning_.model, {learning_.inputs, batch.rows}, pulled_arm_loss,
                  plan_.rate_at(step, steps_), rng.fork(step), optimisers);
    }
  }

  std::span<float> own_weights() override { return head_.weights(); }

 private:
  Learning learning_;
  TrainingPlan plan_;
  std::size_t steps_;
  nn::Head head_;
};

}  // namespace

std::unique_ptr<Retrainer> make_sample_all(const Learning& learning, const Options& options,
                                           const Rng& rng) {
  return std::make_unique<SampleAll>(learning, options, rng);
}

}  // namespace beliefbench::bandit
