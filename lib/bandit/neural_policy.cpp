// The cycle of Weber et al.: play a phase with the encoder frozen while the last layer learns
// online, retrain the encoder, then refit the last layer to the buffer's new features.
//
// With a shift detector (the adaptive method) phases start short and grow, and an alarm ends a
// phase at once, discounts the pulls before the shift, and starts the short phases again.
#include "bandit/encoding.hpp"
#include "bandit/explorer.hpp"
#include "bandit/policies.hpp"
#include "bandit/shift_detector.hpp"
#include "core/bytes.hpp"
#include "data/streams/order.hpp"

namespace beliefbench::bandit {
namespace {

class NeuralPolicy final : public Policy {
 public:
  NeuralPolicy(const Game& game, const Options& options, const Rng& rng, int threads,
               RetrainerFactory& make_retrainer)
      : game_(game),
        rng_(rng),
        longest_phase_(options.count("retrain-every")),
        shortest_phase_(options.has("first-phase")
                            ? std::min(options.count("first-phase"), longest_phase_)
                            : longest_phase_),
        model_(make_encoder(game.inputs, options), rng.fork("weights"), threads),
        last_layer_(game.arms(), model_.encoder().features() + 1, options),
        explorer_(options, rng),
        retrainer_(make_retrainer({game.inputs, model_, last_layer_, history_}, options, rng)) {
    history_.buffer_size = options.count("buffer");
    if (options.has("shift-threshold")) {
      detector_.emplace(options.real("shift-threshold"));
      history_.stale_evidence = options.real("stale-evidence");
    }
  }

  int choose(std::size_t round) override {
    if (round == history_.phase_start) begin_phase();
    candidates_.clear();
    const std::size_t first = buffered_ + (round - history_.phase_start) * game_.rows_per_round();
    for (std::size_t k = 0; k < game_.rows_per_round(); ++k)
      candidates_.push_back(last_layer_.row(features_.row(first + k)));
    return explorer_.choose(last_layer_, candidates_, round);
  }

  void observe(std::size_t round, int action, float reward) override {
    const auto [candidate, arm] = game_.pull(action);
    const Row f = candidates_[candidate];
    const auto rounds_since_shift =
        detector_ ? detector_->add(is_miss(arm, f, reward)) : std::nullopt;
    last_layer_.observe(arm, f, reward);
    history_.rows.push_back(static_cast<std::uint32_t>(round * game_.rows_per_round() + candidate));
    history_.arms.push_back(static_cast<std::uint32_t>(arm));
    history_.rewards.push_back(reward);

    if (rounds_since_shift) {
      history_.regime_start = history_.size() - *rounds_since_shift;
      refit_last_layer();  // The posterior that retraining marginalises over must be as unsure.
    } else if (history_.size() < phase_end_) {
      return;
    }
    retrainer_->retrain(phase_rng());
    history_.phase_start = history_.size();
  }

  std::vector<int> classify(const data::Inputs& rows) override {
    // The stream ended on a retraining, whose refit is still due.
    if (history_.phase_start == history_.size() && refitted_at_ != history_.size()) begin_phase();
    Matrix features;
    encode_with_constant(model_, {rows, data::row_range(0, data::size_of(rows))}, features);
    std::vector<int> classes(features.rows());
    for (std::size_t r = 0; r < classes.size(); ++r)
      classes[r] = last_layer_.classify(last_layer_.row(features.row(r)));
    return classes;
  }

  // Saved between a retraining and the refit, which leaves the last layer out of it.
  [[nodiscard]] std::optional<std::string> state() const override {
    if (history_.phase_start != history_.size()) return std::nullopt;
    ByteWriter writer;
    transfer(*this, writer);
    return writer.bytes();
  }

  void restore(std::string_view state) override {
    ByteReader reader(state);
    transfer(*this, reader);
    history_.phase_start = history_.size();
    const auto all_below = [](const auto& values, std::size_t bound) {
      return std::ranges::all_of(values, [&](std::size_t value) { return value < bound; });
    };
    ByteReader::require(
        history_.arms.size() == history_.size() && history_.rewards.size() == history_.size() &&
        history_.regime_start <= history_.size() && all_below(history_.arms, last_layer_.arms()) &&
        all_below(history_.rows, data::size_of(game_.inputs)));
  }

 private:
  template <class Self, class Archive>
  static void transfer(Self& self, Archive& archive) {
    archive(self.model_.weights(), self.retrainer_->own_weights(), self.history_.rows,
            self.history_.arms, self.history_.rewards, self.history_.regime_start);
    if (self.detector_) ShiftDetector::transfer(*self.detector_, archive);
  }

  [[nodiscard]] Rng phase_rng() const { return rng_.fork("phases").fork(history_.phase_start); }

  // No reward; or for real ones, two standard deviations less than expected.
  [[nodiscard]] bool is_miss(std::size_t arm, Row f, float reward) const {
    if (!game_.real_rewards) return reward == 0;
    return reward < last_layer_.mean(arm, f) -
                        2 * std::sqrt(last_layer_.scale(arm) + last_layer_.variance(arm, f));
  }

  // The weights are frozen for the phase, so its features and the buffer's come in one batch.
  void begin_phase() {
    const std::size_t start = history_.size();
    phase_end_ =
        start + std::clamp((start - history_.regime_start) / 2, shortest_phase_, longest_phase_);
    std::vector<std::uint32_t> rows =
        data::row_range(start * game_.rows_per_round(),
                        std::min(phase_end_, game_.rounds) * game_.rows_per_round());
    buffered_ = start - history_.buffer_start();
    rows.insert(rows.begin(), history_.rows.end() - static_cast<std::ptrdiff_t>(buffered_),
                history_.rows.end());
    encode_with_constant(model_, {game_.inputs, rows}, features_);
    refitted_at_ = start;
    refit_last_layer();
    if (phase_end_ <= game_.rounds) retrainer_->prepare(phase_rng());
  }

  // From features_, whose rows are the buffer as the phase began and then the phase's candidates.
  void refit_last_layer() {
    const std::size_t phase_start = history_.phase_start;
    const auto stale_weight = static_cast<float>(history_.stale_weight());
    std::vector<std::vector<Evidence>> evidence(last_layer_.arms());
    for (std::size_t pull = history_.buffer_start(); pull < history_.size(); ++pull) {
      const std::size_t row = pull < phase_start ? buffered_ - (phase_start - pull)
                                                 : buffered_ + history_.rows[pull] -
                                                       phase_start * game_.rows_per_round();
      evidence[history_.arms[pull]].push_back(
          {row, history_.rewards[pull], pull < history_.regime_start ? stale_weight : 1});
    }
    for (std::size_t arm = 0; arm < evidence.size(); ++arm)
      last_layer_.refit(arm, features_.view(), evidence[arm]);
  }

  Game game_;
  Rng rng_;
  std::size_t longest_phase_;
  std::size_t shortest_phase_;
  nn::Model model_;
  LastLayer last_layer_;
  Explorer explorer_;
  History history_;
  std::optional<ShiftDetector> detector_;
  std::unique_ptr<Retrainer> retrainer_;

  std::size_t phase_end_ = 0;
  std::size_t refitted_at_ = 0;
  Matrix features_;
  std::size_t buffered_ = 0;
  std::vector<Row> candidates_;
};

}  // namespace

std::unique_ptr<Policy> make_neural_policy(const Game& game, const Options& options, const Rng& rng,
                                           int threads, RetrainerFactory& make_retrainer) {
  return std::make_unique<NeuralPolicy>(game, options, rng, threads, make_retrainer);
}

}  // namespace beliefbench::bandit
