#include "cli/tool.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/text.hpp"
#include "online/run.hpp"
#include "report/model/report.hpp"

namespace beliefbench::cli {
namespace {

template <class Kind>
std::vector<Method> as_methods(std::vector<Kind> catalog) {
  std::vector<Method> methods;
  methods.reserve(catalog.size());
  for (Kind& method : catalog) methods.push_back({std::move(method)});
  return methods;
}

}  // namespace

const MethodSpec& Method::spec() const {
  return std::visit([](const auto& method) -> const MethodSpec& { return method.spec; }, kind);
}

RunResult Method::run(const Options& options, const data::Stream& stream, std::uint64_t seed,
                      const RunContext& context) const {
  if (const auto* learner = std::get_if<online::Method>(&kind)) {
    return online::run(*learner, options, stream, seed, context);
  }
  return bandit::run(std::get<bandit::Method>(kind), options, stream, seed, context);
}

MethodSpec Tool::newcomer_spec(const std::string& method, const std::string& about) const {
  const auto has_name = [&](const Method& other) { return other.spec().name == method; };
  if (method == "all" || report::is_baseline(method) || std::ranges::any_of(methods, has_name)) {
    refuse("the method name '{}' is taken", method);
  }
  return {method, about, true, baseline.spec().options, baseline.spec().settle};
}

Tool linear_tool() {
  return {.name = "beliefflow-lr",
          .summary = "Compare online logistic regression learners on identical streams.",
          .examples = {"beliefflow-lr --data mine.csv --label churned",
                       "beliefflow-lr --data a9a,eeg --preset paper --seeds 10 --json report.json",
                       "beliefflow-lr --method sgd,bflo --learning-rate 0.01,0.1,1"},
          .default_data = "breast-cancer",
          .consumer = data::Consumer::linear,
          .methods = as_methods(online::linear_methods()),
          .baseline = {online::majority_method()},
          .common_options = {"learning-rate", "prior-std", "flow", "label-noise"}};
}

Tool network_tool() {
  return {.name = "beliefflow-mlp",
          .summary = "Compare online learners of a feed-forward network on identical streams.",
          .examples = {"beliefflow-mlp --data mnist --json report.json",
                       "beliefflow-mlp --data mine.csv --hidden 200x100",
                       "beliefflow-mlp --method sgd,bflo --label-noise 0,0.2"},
          .default_data = "digits",
          .consumer = data::Consumer::network,
          .methods = as_methods(online::network_methods()),
          .baseline = {online::majority_method()},
          .common_options = {"learning-rate", "prior-std", "hidden", "label-noise"}};
}

Tool bandit_tool() {
  return {.name = "bll-bandit",
          .summary = "Compare neural contextual bandits with a Bayesian last layer.",
          .examples = {"bll-bandit --data shuttle --explore ucb,thompson",
                       "bll-bandit --data mnist --shift features --shift-at 20000",
                       "bll-bandit --data quora-msr --preset paper --checkpoint saved"},
          .default_data = "digits",
          .consumer = data::Consumer::bandit,
          .methods = as_methods(bandit::methods()),
          .baseline = {bandit::uniform_method()},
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

}  // namespace beliefbench::cli
