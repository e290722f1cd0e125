// What tells the three runners apart.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "data/dataset.hpp"
#include "evaluation/run_hooks.hpp"
#include "external/methods.hpp"
#include "learners/method.hpp"
#include "policies/method.hpp"

namespace beliefbench::study {

struct Method {
  enum class Role : std::uint8_t {
    built_in,
    own,               // The user's, in this process.
    external,          // The user's, as another program.
    baseline,          // Always runs.
    ordered_baseline,  // Always runs on streams that are played in their own order.
    log_baseline,      // The policy that wrote a log. Always runs on logs.
  };

  std::variant<learners::Method, policies::Method> kind;
  Role role = Role::built_in;
  // Options that keep their defaults, because a user's method has taken their names.
  std::vector<std::string> fixed_options = {};
  std::vector<external::Placeholder> placeholders = {};

  [[nodiscard]] const MethodSpec& spec() const;
  [[nodiscard]] const std::string& name() const { return spec().name; }
  [[nodiscard]] bool is_baseline() const { return role >= Role::baseline; }
  // Null unless the method has this option and the user may set it.
  [[nodiscard]] const OptionSpec* option(std::string_view option_name) const;
  [[nodiscard]] RunResult run(const Options& options, const data::Stream& stream,
                              std::uint64_t seed, RunContext& context,
                              const evaluation::RunHooks& hooks = {}) const;
};

struct Tool {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::string default_data;
  data::Consumer consumer = data::Consumer::linear;
  std::vector<Method> methods;              // The baselines come last.
  std::vector<std::string> common_options;  // The method options that the short help lists.

  // For a user's method: a spec with the options that the evaluation applies to every method.
  [[nodiscard]] MethodSpec own_spec(const std::string& method) const;
  // Adds a user's method. Its name, and those of its own options, win over the names that were
  // added after release 0.1.0. Throws InputError if the name is taken.
  void add(Method method);
  void add_external(const std::string& method, const external::Program& program);
};

Tool linear_tool();
Tool network_tool();
Tool bandit_tool();
// Throws InputError.
Tool tool_named(const std::string& name);

}  // namespace beliefbench::study
