#include "policies/method.hpp"
#include "policies/options.hpp"

namespace beliefbench::policies {
namespace {

class Uniform final : public Policy {
 public:
  Uniform(const Task& task, const Rng& rng) : pool_(task.pool), arms_(task.arms()), rng_(rng) {}

  int choose(const Context& context) override { return draw(pool_ ? context.rows : arms_); }
  void learn(const Context& /*context*/, const Feedback& /*feedback*/) override {}
  int best(const Context& context) override {
    return pool_ && context.rows == 1 ? draw(2) : choose(context);
  }
  void best_probabilities(const Context& /*context*/, std::span<double> out) override {
    std::ranges::fill(out, 1 / static_cast<double>(out.size()));
  }
  void transfer(Archive& archive) override { archive(rng_); }

 private:
  int draw(std::size_t bound) { return static_cast<int>(rng_.below(bound)); }

  bool pool_;
  std::size_t arms_;
  Rng rng_;
};

}  // namespace

Method uniform_method() {
  return {policy_spec("uniform", "every action is equally likely", false, {{task_option()}}),
          [](const Task& task, const Options& /*options*/, const Rng& rng, int /*threads*/) {
            return std::make_unique<Uniform>(task, rng);
          }};
}

}  // namespace beliefbench::policies
