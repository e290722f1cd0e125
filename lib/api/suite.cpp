#include <beliefbench/suite.hpp>
#include <limits>

#include "cli/console.hpp"
#include "cli/runner.hpp"
#include "core/error.hpp"

namespace beliefbench {
namespace {

// The public Learner as a Classifier.
class LearnerAdapter final : public learners::Classifier {
 public:
  explicit LearnerAdapter(std::unique_ptr<Learner> learner) : learner_(std::move(learner)) {
    if (!learner_) throw std::runtime_error("make() returned no learner");
  }

  void widen(std::size_t features) override { learner_->widen(features); }
  void step(const learners::Example& example, std::span<float> probabilities) override {
    learner_->predict(example.x, probabilities);
    learner_->learn(example.label);
  }
  void predict(Row x, std::span<float> probabilities) override {
    learner_->classify(x, probabilities);
  }
  std::optional<double> mean_spread() override { return learner_->mean_spread(); }
  void predict_averaged(Row x, std::span<float> probabilities) override {
    learner_->classify_averaged(x, probabilities);
  }
  void transfer(Archive& /*archive*/) override {
    refuse("the state of your own learner cannot be saved");
  }

 private:
  std::unique_ptr<Learner> learner_;
};

study::Method adapted(const study::Tool& tool, const LearnerMethod& method) {
  MethodSpec spec = tool.own_spec(method.name);
  for (const Parameter& parameter : method.parameters) {
    spec.options.push_back({.name = parameter.name,
                            .help = parameter.help,
                            .fallback = option_text(parameter.default_value),
                            .least = std::numeric_limits<float>::lowest()});
  }
  const auto make = [method](const Options& options, int classes, const Rng& rng) {
    Setup setup{classes, Rng(rng).bits(), {}};
    for (const Parameter& parameter : method.parameters) {
      setup.parameters[parameter.name] = options.real(parameter.name);
    }
    return std::make_unique<LearnerAdapter>(method.make(setup));
  };
  return {learners::Method{spec, make}, study::Method::Role::own};
}

}  // namespace

int suite_main(int argc, const char* const* argv, const std::vector<LearnerMethod>& methods,
               Family family) {
  study::Tool tool = family == Family::linear ? study::linear_tool() : study::network_tool();
  try {
    for (const LearnerMethod& method : methods) {
      tool.add(adapted(tool, method));
      for (const Parameter& one : method.parameters) tool.common_options.push_back(one.name);
    }
  } catch (const InputError& error) {
    cli::print_note(error.what());
    return 2;
  }
  return cli::runner_main(tool, argc, argv);
}

}  // namespace beliefbench
