// What a user's learners and policies have in common.
#pragma once

#include <beliefbench/suite.hpp>
#include <limits>

#include "cli/console.hpp"
#include "cli/runner.hpp"
#include "core/error.hpp"

namespace beliefbench::api {

inline std::map<std::string, double> values_of(const std::vector<Parameter>& parameters,
                                               const Options& options) {
  std::map<std::string, double> values;
  for (const Parameter& parameter : parameters)
    values[parameter.name] = options.real(parameter.name);
  return values;
}

// Adds the methods to the tool, each as `adapted(spec, method)`, and runs the command line.
template <class Method>
int run_with(study::Tool tool, const std::vector<Method>& methods, const auto& adapted, int argc,
             const char* const* argv) {
  try {
    for (const Method& method : methods) {
      MethodSpec spec = tool.own_spec(method.name);
      for (const Parameter& parameter : method.parameters) {
        spec.options.push_back({.name = parameter.name,
                                .help = parameter.help,
                                .fallback = option_text(parameter.default_value),
                                .least = std::numeric_limits<float>::lowest()});
        tool.common_options.push_back(parameter.name);
      }
      tool.add({adapted(spec, method), study::Method::Role::own});
    }
  } catch (const InputError& error) {
    cli::print_note(error.what());
    return 2;
  }
  return cli::runner_main(tool, argc, argv);
}

}  // namespace beliefbench::api
