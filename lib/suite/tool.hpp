// What tells the three runners apart.
#pragma once

#include <string>
#include <variant>
#include <vector>

#include "bandit/method.hpp"
#include "data/dataset.hpp"
#include "online/method.hpp"

namespace beliefbench::suite {

struct Method {
  std::variant<online::Method, bandit::Method> kind;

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
};

Tool linear_tool();
Tool network_tool();
Tool bandit_tool();
// Throws InputError.
Tool tool_named(const std::string& name);

}  // namespace beliefbench::suite
