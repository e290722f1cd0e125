// Marginalize and Sample New (Weber et al., equation 7). On the new examples only, minimise
//   -mean(expected log-likelihood) + beta / 2 sum F (weights - weights at the phase's start)^2,
// where F is the Fisher diagonal of the old examples and beta = penalty x (earlier phases). The
// paper gives neither F's scale nor beta: a penalty of 1 weights old and new examples equally.
#include <optional>

#include "bandit/objectives.hpp"
#include "kernels/vector_ops.hpp"
#include "nn/adam.hpp"

namespace beliefbench::bandit {
namespace {

class Marginalize final : public Retrainer {
 public:
  Marginalize(const Learning& learning, const Options& options)
      : learning_(learning),
        plan_(options),
        steps_(options.count("steps")),
        literal_(options.is("objective", "literal")),
        penalty_(options.has("penalty") ? options.real("penalty") : 0),
        fisher_examples_(penalty_ > 0 ? options.count("fisher-examples") : 0) {}

  void prepare(const Rng& rng) override {
    const History& history = learning_.history;
    const std::size_t count = std::min(fisher_examples_, history.size() - history.buffer_start());
    if (count == 0) return;
    Deck deck(history.buffer_start(), history.size(), rng.fork("fisher"));
    old_ = {};
    old_.add(history, deck, count);
    fisher_.emplace(learning_.model, nn::Batch{learning_.inputs, old_.rows},
                    likelihood_at_mean(learning_.last_layer, old_));
  }

  void retrain(const Rng& rng) override {
    const History& history = learning_.history;
    const std::size_t fresh = history.size() - history.phase_start;
    Floats stiffness = fisher_ ? fisher_->finish() : Floats();
    fisher_.reset();
    const auto beta = static_cast<float>(penalty_ * static_cast<double>(history.phase_start) /
                                         static_cast<double>(fresh));
    kernels::scale(beta, stiffness, stiffness);
    const std::span<float> weights = learning_.model.weights();
    const Floats anchor(weights.begin(), weights.end());

    Deck deck(history.phase_start, history.size(), rng.fork("order"));
    const MarginalLoss loss(learning_.last_layer, literal_);
    nn::Adam adam;
    for (std::size_t step = 0; step < steps_; ++step) {
      Minibatch batch;
      batch.add(history, deck, std::min(plan_.batch_size, fresh));
      const std::span<float> gradient =
          learning_.model.gradient({learning_.inputs, batch.rows}, rng.fork(step), loss.on(batch));
      adam.step(plan_.rate_at(step, steps_), gradient, weights, {stiffness, anchor});
    }
  }

 private:
  Learning learning_;
  TrainingPlan plan_;
  std::size_t steps_;
  bool literal_;
  double penalty_;
  std::size_t fisher_examples_;
  Minibatch old_;
  std::optional<nn::Fisher> fisher_;
};

}  // namespace

std::unique_ptr<Retrainer> make_marginalize(const Learning& learning, const Options& options,
                                            const Rng& /*rng*/) {
  return std::make_unique<Marginalize>(learning, options);
}

}  // namespace beliefbench::bandit
