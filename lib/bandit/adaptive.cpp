// Adaptive retraining: the marginalised objective on minibatches that mix new examples with
// replayed ones. Replay stands in for the Fisher penalty. It draws on the buffer in proportion to
// the weight of the evidence, so after a shift it all but ignores what came before.
// The policy detects the shifts and shortens the phases after them: see neural_policy.cpp.
#include <cmath>

#include "bandit/objectives.hpp"
#include "nn/adam.hpp"

namespace beliefbench::bandit {
namespace {

class Adaptive final : public Retrainer {
 public:
  Adaptive(const Learning& learning, const Options& options)
      : learning_(learning),
        plan_(options),
        steps_(static_cast<double>(options.count("steps"))),
        full_phase_(static_cast<double>(options.count("retrain-every"))),
        literal_(options.is("objective", "literal")),
        new_share_(options.real("new-share")) {}

  void retrain(const Rng& rng) override {
    const History& history = learning_.history;
    const std::size_t current_start = history.buffer_start() + history.stale();
    Deck fresh(std::max(history.phase_start, current_start), history.size(), rng.fork("new"));
    Deck current(current_start, history.size(), rng.fork("current"));
    Deck stale(history.buffer_start(), current_start, rng.fork("stale"));

    const auto share_of = [](double share, std::size_t count) {
      return static_cast<std::size_t>(std::lround(share * static_cast<double>(count)));
    };
    const double stale_mass = history.stale_weight() * static_cast<double>(history.stale());
    const std::size_t from_fresh = share_of(new_share_, plan_.batch_size);
    const std::size_t replayed = plan_.batch_size - from_fresh;
    const std::size_t from_stale = share_of(
        stale_mass / (stale_mass + static_cast<double>(history.size() - current_start)), replayed);

    // A short phase earns fewer steps, so the steps per round equal the other methods'.
    const auto steps = static_cast<std::size_t>(std::ceil(
        steps_ * static_cast<double>(history.size() - history.phase_start) / full_phase_));
    const MarginalLoss loss(learning_.last_layer, literal_);
    nn::Adam adam;
    for (std::size_t step = 0; step < steps; ++step) {
      Minibatch batch;
      batch.add(history, fresh, from_fresh);
      batch.add(history, current, replayed - from_stale);
      batch.add(history, stale, from_stale);
      const std::span<float> gradient =
          learning_.model.gradient({learning_.inputs, batch.rows}, rng.fork(step), loss.on(batch));
      adam.step(plan_.rate_at(step, steps), gradient, learning_.model.weights());
    }
  }

 private:
  Learning learning_;
  TrainingPlan plan_;
  double steps_;
  double full_phase_;
  bool literal_;
  double new_share_;
};

}  // namespace

std::unique_ptr<Retrainer> make_adaptive(const Learning& learning, const Options& options,
                                         const Rng& /*rng*/) {
  return std::make_unique<Adaptive>(learning, options);
}

}  // namespace beliefbench::bandit
