#include "policies/method.hpp"
#include "policies/options.hpp"

namespace beliefbench::policies {
namespace {

class Uniform final : public Policy {
 public:
  Uniform(const Task& task, const Rng& rng)
      : actions_(task.actions), classes_(task.pool ? 2 : task.actions), rng_(rng) {}

  int choose(const Context& /*context*/) override { return draw(actions_); }
  void learn(const Context& /*context*/, const Feedback& /*feedback*/) override {}
  int best(const Context& /*context*/) override { return draw(classes_); }
  void transfer(Archive& archive) override { archive(rng_); }

 private:
  int draw(int bound) { return static_cast<int>(rng_.below(static_cast<std::uint64_t>(bound))); }

  int actions_;
  int classes_;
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
