// What tells the three runners apart.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "bandit/method.hpp"
#include "data/dataset.hpp"
#include "online/method.hpp"

namespace beliefbench::cli {

struct Method {
  std::variant<online::Method, bandit::Method> kind;
  bool external = false;  // Whether it runs in another process.

  [[nodiscard]] const MethodSpec& spec() const;
  [[nodiscard]] RunResult run(const Options& options, const data::Stream& stream,
                              std::uint64_t seed, const RunContext& context) const;
};

struct Tool {
  std::string name;
  std::string summary;
  std::vector<std::string> examples;
  std::string default_data;
  data::Consumer consumer = data::Consumer::linear;
  std::vector<Method> methods;
  Method baseline;
  std::vector<std::string> common_options;  // The method options that the short help lists.

  // For a method from outside: the options that the run applies to every method. Throws InputError
  // if the name is taken.
  [[nodiscard]] MethodSpec newcomer_spec(const std::string& method, const std::string& about) const;
};

Tool linear_tool();
Tool network_tool();
Tool bandit_tool();
// Throws InputError.
Tool tool_named(const std::string& name);

}  // namespace beliefbench::cli
