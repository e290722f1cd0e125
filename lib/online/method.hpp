#pragma once

#include <beliefbench/learner.hpp>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "core/run.hpp"
#include "kernels/rng.hpp"

namespace beliefbench::online {

// The option that "auto" leaves to the stream's prefix, and the middle of the values tried.
struct Tunable {
  std::string option;
  double centre = 0;
};

struct Method {
  MethodSpec spec;
  std::function<std::unique_ptr<Learner>(const Options&, int classes, const Rng&)> make;
  Tunable tunable = {};
};

// The catalogs. Help and the contract tests iterate over them.
std::vector<Method> linear_methods();
std::vector<Method> network_methods();
// The trivial baseline: the class seen most often so far.
Method majority_method();

// --label-noise, which the run applies for every method. Each catalog entry lists it.
OptionSpec label_noise_option();

}  // namespace beliefbench::online
