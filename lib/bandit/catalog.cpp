#include "bandit/method.hpp"
#include "bandit/policies.hpp"
#include "bandit/settings.hpp"

namespace beliefbench::bandit {
namespace {

MethodSpec spec_of(const char* name, std::string summary, bool by_default,
                   const std::string& option_names) {
  return {name, std::move(summary), by_default, options_named(option_names),
          [name](Options& options, const StreamShape& shape, Preset preset) {
            settle(name, options, shape, preset);
          }};
}

auto neural(RetrainerFactory& make_retrainer) {
  return [&make_retrainer](const Game& game, const Options& options, const Rng& rng, int threads) {
    return make_neural_policy(game, options, rng, threads, make_retrainer);
  };
}

}  // namespace

std::vector<Method> methods() {
  const std::string posterior =
      "task explore alpha epsilon last-layer prior-precision noise-variance";
  const std::string network = "encoder hidden learning-rate anneal batch-size";
  const std::string cycle = posterior + " " + network + " retrain-every steps buffer";
  return {
      {spec_of("marginalize",
               "new examples, over the last layer's posterior, with a Fisher penalty", true,
               cycle + " objective penalty fisher-examples"),
       neural(make_marginalize)},
      {spec_of("sample-new", "marginalize without the penalty", true, cycle + " objective"),
       neural(make_marginalize)},
      {spec_of("sample-all", "replay of the whole buffer under a trainable head", true, cycle),
       neural(make_sample_all)},
      {spec_of("adaptive", "new and replayed examples, with old evidence discounted after a shift",
               false, cycle + " objective new-share first-phase shift-threshold stale-evidence"),
       neural(make_adaptive)},
      {spec_of("batch-train", "no bandit: softmax training with all labels", false,
               network + " epochs"),
       {}},
      {spec_of("linear", "no network: LinUCB or linear Thompson sampling", false, posterior),
       make_linear_policy},
  };
}

Method uniform_method() {
  return {spec_of("uniform", "every action is equally likely", false, "task"), make_uniform_policy};
}

}  // namespace beliefbench::bandit
