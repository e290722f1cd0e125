// An epsilon-greedy policy on a linear model of the reward, as a method of bll-bandit.
#include <beliefbench/policy.hpp>

namespace {

using beliefbench::Round;
using beliefbench::Row;

class EpsilonGreedy final : public beliefbench::Policy {
 public:
  // Where each action has a row of its own, one model scores them all.
  explicit EpsilonGreedy(const beliefbench::PolicySetup& setup)
      : shared_(setup.row_per_action),
        exploration_(setup.parameters.at("exploration")),
        models_(shared_ ? 1 : setup.actions, Model{std::vector<double>(setup.features)}) {}

  void choose(const Round& round, std::span<double> probabilities) override {
    for (double& one : probabilities) one = exploration_ / static_cast<double>(round.actions);
    probabilities[leader(round)] += 1 - exploration_;
  }

  // A step of normalised least mean squares.
  void learn(const Round& round, const beliefbench::Outcome& outcome) override {
    const Row x = round.rows[shared_ ? outcome.action : 0];
    double length = 1;
    for (const double value : x.values) length += value * value;
    const double step = 0.3 * (outcome.reward - score(round, outcome.action)) / length;
    Model& model = models_[shared_ ? 0 : outcome.action];
    model.bias += step;
    for (std::size_t k = 0; k < x.values.size(); ++k)
      model.weights[x.indices[k]] += step * x.values[k];
  }

  std::size_t best(const Round& round) override {
    if (round.actions == 1) return score(round, 0) > 0.5 ? 1 : 0;
    return leader(round);
  }

 private:
  struct Model {
    std::vector<double> weights;
    double bias = 0;
  };

  [[nodiscard]] double score(const Round& round, std::size_t action) const {
    const Row x = round.rows[shared_ ? action : 0];
    const Model& model = models_[shared_ ? 0 : action];
    double sum = model.bias;
    for (std::size_t k = 0; k < x.values.size(); ++k)
      sum += model.weights[x.indices[k]] * x.values[k];
    return sum;
  }

  [[nodiscard]] std::size_t leader(const Round& round) const {
    std::size_t found = 0;
    for (std::size_t action = 1; action < round.actions; ++action) {
      if (score(round, action) > score(round, found)) found = action;
    }
    return found;
  }

  bool shared_;
  double exploration_;
  std::vector<Model> models_;
};

}  // namespace

int main(int argc, char** argv) {
  const beliefbench::PolicyMethod method{
      .name = "epsilon-greedy",
      .parameters = {{"exploration", "the chance of a random action", 0.1}},
      .make = [](const beliefbench::PolicySetup& setup) {
        return std::make_unique<EpsilonGreedy>(setup);
      }};
  return beliefbench::bandit_main(argc, argv, {method});
}
