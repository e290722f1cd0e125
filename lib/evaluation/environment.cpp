#include "evaluation/environment.hpp"

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "evaluation/row_groups.hpp"
#include "policies/history.hpp"

namespace beliefbench::evaluation {
namespace {

// An environment that knows every action's expected reward, so that it can count regret: what the
// best action pays on average, less what the chosen one does.
class SimulatedEnvironment : public Environment {
 public:
  SimulatedEnvironment(const data::Stream& stream, bool pool)
      : examples_(stream.online),
        task_{policies::layout_of(examples_.inputs), pool,
              pool ? policies::pool_size : stream.classes, examples_.rewards.rows() > 0},
        rounds_(examples_.size() / task_.rows_per_round()),
        expected_(static_cast<std::size_t>(task_.actions)),
        regret_groups_(stream.ordered) {
    if (rounds_ == 0) refuse("the stream is too short for one round");
  }

  [[nodiscard]] const policies::Task& task() const final { return task_; }
  [[nodiscard]] std::size_t rounds() const final { return rounds_; }
  [[nodiscard]] policies::Context context(std::size_t round) const final {
    return {&examples_.inputs, round * task_.rows_per_round(), task_.rows_per_round()};
  }

  float play(std::size_t round, int action) final {
    if (action < 0 || action >= task_.actions)
      throw std::out_of_range(fmt::format("there is no action {}", action));
    const auto chosen = static_cast<std::size_t>(action);
    const float reward = rewards(examples_, round, chosen, expected_);
    const float best = *std::ranges::max_element(expected_);
    regret_ += best - expected_[chosen];
    uniform_regret_ += best - std::reduce(expected_.begin(), expected_.end(), 0.0) / task_.actions;
    regret_groups_.add(source_row(examples_, context(round).first), best - expected_[chosen]);

    constexpr std::size_t points = 100;
    if ((round + 1) * points / rounds_ > round * points / rounds_) {
      curve_["round"].push_back(static_cast<double>(round + 1));
      curve_["regret"].push_back(regret_ / static_cast<double>(round + 1));
    }
    return reward;
  }

  [[nodiscard]] RunResult result() const final {
    RunResult result;
    result.rounds = rounds_;
    result.curve = curve_;
    const double regret = regret_ / static_cast<double>(rounds_);
    result.metrics = {{"regret", regret},
                      {"cumulative_regret", regret_},
                      {"regret_vs_uniform", uniform_regret_ > 0 ? regret_ / uniform_regret_ : 0}};
    // All three are multiples of one sum.
    for (const auto& [name, value] : result.metrics) {
      RowGroups& groups = result.groups[name] = regret_groups_.groups();
      for (double& sum : groups.sums) sum *= regret > 0 ? value / regret : 0;
    }
    return result;
  }

 private:
  // Writes each action's expected reward, and returns what the chosen one pays this time.
  virtual float rewards(const data::Examples& examples, std::size_t round, std::size_t chosen,
                        std::span<float> expected) const = 0;

  const data::Examples& examples_;
  policies::Task task_;
  std::size_t rounds_;
  std::vector<float> expected_;
  double regret_ = 0;
  double uniform_regret_ = 0;
  GroupedSum regret_groups_;
  Series curve_;
};

class MulticlassEnvironment final : public SimulatedEnvironment {
  using SimulatedEnvironment::SimulatedEnvironment;

  float rewards(const data::Examples& examples, std::size_t round, std::size_t chosen,
                std::span<float> expected) const override {
    std::ranges::fill(expected, 0);
    expected[static_cast<std::size_t>(examples.labels[round])] = 1;
    return expected[chosen];
  }
};

class PoolEnvironment final : public SimulatedEnvironment {
  using SimulatedEnvironment::SimulatedEnvironment;

  float rewards(const data::Examples& examples, std::size_t round, std::size_t chosen,
                std::span<float> expected) const override {
    for (std::size_t k = 0; k < expected.size(); ++k)
      expected[k] = static_cast<float>(examples.labels[round * expected.size() + k]);
    return expected[chosen];
  }
};

class RewardTableEnvironment final : public SimulatedEnvironment {
  using SimulatedEnvironment::SimulatedEnvironment;

  float rewards(const data::Examples& examples, std::size_t round, std::size_t chosen,
                std::span<float> expected) const override {
    copy_floats(examples.expected_rewards.row(round), expected.data());
    return examples.rewards(round, chosen);
  }
};

}  // namespace

std::unique_ptr<Environment> make_environment(const data::Stream& stream, bool pool) {
  if (stream.online.rewards.rows() > 0)
    return std::make_unique<RewardTableEnvironment>(stream, false);
  if (pool) return std::make_unique<PoolEnvironment>(stream, true);
  return std::make_unique<MulticlassEnvironment>(stream, false);
}

}  // namespace beliefbench::evaluation
