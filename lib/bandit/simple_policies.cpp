// The players without a network.
#include "bandit/explorer.hpp"
#include "bandit/policies.hpp"
#include "data/features/row_reader.hpp"
#include "nn/biased_row.hpp"

namespace beliefbench::bandit {
namespace {

class LinearPolicy final : public Policy {
 public:
  LinearPolicy(const Game& game, const Options& options, const Rng& rng)
      : game_(game),
        last_layer_(game.arms(), data::RowReader::features(game.inputs) + 1, options),
        explorer_(options, rng),
        copies_(game.rows_per_round()),
        candidates_(copies_.size()) {}

  int choose(std::size_t round) override {
    for (std::size_t k = 0; k < copies_.size(); ++k)
      candidates_[k] = copies_[k].assign(reader_.read(game_.inputs, round * copies_.size() + k));
    return explorer_.choose(last_layer_, candidates_, round);
  }

  void observe(std::size_t /*round*/, int action, float reward) override {
    const auto [candidate, arm] = game_.pull(action);
    last_layer_.observe(arm, candidates_[candidate], reward);
  }

  std::vector<int> classify(const data::Inputs& rows) override {
    std::vector<int> classes(data::size_of(rows));
    for (std::size_t r = 0; r < classes.size(); ++r)
      classes[r] = last_layer_.classify(copies_[0].assign(reader_.read(rows, r)));
    return classes;
  }

 private:
  Game game_;
  LastLayer last_layer_;
  Explorer explorer_;
  data::RowReader reader_;
  std::vector<nn::BiasedRow> copies_;
  std::vector<Row> candidates_;
};

class UniformPolicy final : public Policy {
 public:
  UniformPolicy(const Game& game, const Rng& rng)
      : actions_(game.actions), classes_(game.pool ? 2 : game.actions), rng_(rng) {}

  int choose(std::size_t /*round*/) override { return draw(actions_); }
  void observe(std::size_t /*round*/, int /*action*/, float /*reward*/) override {}
  std::vector<int> classify(const data::Inputs& rows) override {
    std::vector<int> classes(data::size_of(rows));
    for (int& guess : classes) guess = draw(classes_);
    return classes;
  }

 private:
  int draw(int bound) { return static_cast<int>(rng_.below(static_cast<std::uint64_t>(bound))); }

  int actions_;
  int classes_;
  Rng rng_;
};

}  // namespace

std::unique_ptr<Policy> make_linear_policy(const Game& game, const Options& options, const Rng& rng,
                                           int /*threads*/) {
  return std::make_unique<LinearPolicy>(game, options, rng);
}

std::unique_ptr<Policy> make_uniform_policy(const Game& game, const Options& /*options*/,
                                            const Rng& rng, int /*threads*/) {
  return std::make_unique<UniformPolicy>(game, rng);
}

}  // namespace beliefbench::bandit
