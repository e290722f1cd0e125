#include "study/tool.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "evaluation/bandit_run.hpp"
#include "evaluation/classifier_run.hpp"
#include "report/model/report.hpp"

namespace beliefbench::study {
namespace {

using Role = Method::Role;

template <class Kind>
std::vector<Method> with_baselines(std::vector<Kind> catalog,
                                   const std::vector<Method>& baselines) {
  std::vector<Method> methods;
  methods.reserve(catalog.size() + baselines.size());
  for (Kind& method : catalog) methods.push_back({std::move(method)});
  methods.insert(methods.end(), baselines.begin(), baselines.end());
  return methods;
}

std::vector<Method> classifier_baselines() {
  return {{learners::last_label_method(), Role::ordered_baseline},
          {learners::majority_method(), Role::baseline}};
}

std::vector<Method> bandit_baselines() {
  // It is scored from the log alone, so its policy is never made.
  policies::Method logging = policies::uniform_method();
  logging.spec.name = "logging";
  logging.spec.summary = "the policy that wrote the log";
  return {{logging, Role::log_baseline}, {policies::uniform_method(), Role::baseline}};
}

// Whether a user's method could have had this built-in one's name under release 0.1.0.
bool is_recent(const Method& method) {
  const std::vector<std::string> released = split(
      "arow sgd langevin bflo arow-diag laplace adagrad dropout majority marginalize sample-new "
      "sample-all adaptive batch-train linear uniform",
      ' ');
  return method.role != Role::own && method.role != Role::external &&
         std::ranges::find(released, method.name()) == released.end();
}

}  // namespace

const MethodSpec& Method::spec() const {
  return std::visit([](const auto& method) -> const MethodSpec& { return method.spec; }, kind);
}

const OptionSpec* Method::option(std::string_view option_name) const {
  const auto found = std::ranges::find(spec().options, option_name, &OptionSpec::name);
  const bool fixed = std::ranges::find(fixed_options, option_name) != fixed_options.end();
  return found == spec().options.end() || fixed ? nullptr : &*found;
}

RunResult Method::run(const Options& options, const data::Stream& stream, std::uint64_t seed,
                      RunContext& context, const evaluation::RunHooks& hooks) const {
  if (const auto* learner = std::get_if<learners::Method>(&kind))
    return evaluation::run_classifier(*learner, options, stream, seed, context, hooks);
  return evaluation::run_bandit(std::get<policies::Method>(kind), options, stream, seed, context,
                                hooks);
}

MethodSpec Tool::own_spec(const std::string& method) const {
  const MethodSpec& baseline = methods.back().spec();
  return {method, "your own method", true, baseline.options, baseline.settle};
}

void Tool::add(Method method) {
  std::erase_if(methods, [&](const Method& other) {
    return other.name() == method.name() && is_recent(other);
  });
  const auto has_its_name = [&](const Method& other) {
    // Several programs may share a name, since their commands tell them apart.
    return other.name() == method.name() &&
           (other.role != Role::external || method.role != Role::external);
  };
  if (method.name() == "all" || report::is_baseline(method.name()) ||
      std::ranges::any_of(methods, has_its_name))
    refuse("the method name '{}' is taken", method.name());
  for (Method& other : methods) {
    for (const OptionSpec& option : other.spec().options) {
      if (method.option(option.name) != nullptr && methods.back().option(option.name) == nullptr &&
          (option.only_if_given || is_recent(other)))
        other.fixed_options.push_back(option.name);
    }
  }
  methods.insert(std::ranges::find_if(methods, &Method::is_baseline), std::move(method));
}

void Tool::add_external(const std::string& method, const external::Program& program) {
  const bool bandit = consumer == data::Consumer::bandit;
  const auto tuned = std::ranges::count_if(program.placeholders, &external::Placeholder::tuned);
  if (tuned > 0 && bandit)
    refuse("--external-tune: no bandit method is tuned on its stream; use --external-grid");
  if (tuned > 1)
    refuse(
        "--external-tune: every method may tune one setting; use --external-grid for the others");
  for (const external::Placeholder& one : program.placeholders) {
    if (one.tuned && one.values.size() > learners::tuning_budget)
      refuse("--external-tune: {} has {} values, and every method may try {}", one.name,
             one.values.size(), learners::tuning_budget);
    if (one.name == "command" || methods.back().option(one.name) != nullptr)
      refuse("the placeholder name '{}' is taken", one.name);
  }
  const MethodSpec spec = own_spec(method);
  add({bandit ? decltype(Method::kind)(external::policy_method(spec, program))
              : external::classifier_method(spec, program),
       Role::external,
       {"command"},
       program.placeholders});
}

Tool linear_tool() {
  return {.name = "beliefflow-lr",
          .summary = "Compare online logistic regression learners on identical streams.",
          .examples = {"beliefflow-lr --data mine.csv --label churned",
                       "beliefflow-lr --data a9a,eeg --preset paper --seeds 10 --json report.json",
                       "beliefflow-lr --method sgd,bflo --learning-rate 0.01,0.1,1"},
          .default_data = "breast-cancer",
          .consumer = data::Consumer::linear,
          .methods = with_baselines(learners::linear_methods(), classifier_baselines()),
          .common_options = {"learning-rate", "flow", "label-noise"}};
}

Tool network_tool() {
  return {.name = "beliefflow-mlp",
          .summary = "Compare online learners of a feed-forward network on identical streams.",
          .examples = {"beliefflow-mlp --data mnist --json report.json",
                       "beliefflow-mlp --data mine.csv --hidden 200x100",
                       "beliefflow-mlp --method sgd,bflo --label-noise 0,0.2"},
          .default_data = "digits",
          .consumer = data::Consumer::network,
          .methods = with_baselines(learners::network_methods(), classifier_baselines()),
          .common_options = {"learning-rate", "hidden", "label-noise"}};
}

Tool bandit_tool() {
  return {.name = "bll-bandit",
          .summary = "Compare neural contextual bandits with a Bayesian last layer.",
          .examples = {"bll-bandit --data shuttle --explore ucb,thompson",
                       "bll-bandit --data mnist --shift features --shift-at 20000",
                       "bll-bandit --data quora-msr --preset paper --checkpoint saved"},
          .default_data = "digits",
          .consumer = data::Consumer::bandit,
          .methods = with_baselines(policies::methods(), bandit_baselines()),
          .common_options = {"task", "explore", "encoder", "retrain-every"}};
}

Tool tool_named(const std::string& name) {
  std::vector<std::string> known;
  for (const auto make : {linear_tool, network_tool, bandit_tool}) {
    Tool tool = make();
    if (tool.name == name) return tool;
    known.push_back(tool.name);
  }
  refuse("unknown tool '{}'; {}", name, suggest(name, known));
}

}  // namespace beliefbench::study
