#include <beliefbench/suite.hpp>
#include <limits>

#include "cli/console.hpp"
#include "cli/runner.hpp"
#include "core/error.hpp"

namespace beliefbench {
namespace {

cli::Method adapted(const cli::Tool& tool, const LearnerMethod& method) {
  MethodSpec spec = tool.newcomer_spec(method.name, "");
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
    std::unique_ptr<Learner> learner = method.make(setup);
    if (!learner) throw std::runtime_error("make() returned no learner");
    return learner;
  };
  return {online::Method{spec, make}};
}

}  // namespace

int suite_main(int argc, const char* const* argv, const std::vector<LearnerMethod>& methods,
               Family family) {
  cli::Tool tool = family == Family::linear ? cli::linear_tool() : cli::network_tool();
  try {
    for (const LearnerMethod& method : methods) {
      tool.methods.push_back(adapted(tool, method));
      for (const Parameter& one : method.parameters) tool.common_options.push_back(one.name);
    }
  } catch (const InputError& error) {
    cli::print_note(error.what());
    return 2;
  }
  return cli::runner_main(tool, argc, argv);
}

}  // namespace beliefbench
