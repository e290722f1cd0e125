// The methods of beliefflow-mlp.
#include "learners/method.hpp"

namespace beliefbench::learners {

Method network_sgd_method();
Method dropout_method();
Method network_bflo_method();
Method network_langevin_method();
Method bgd_method();
Method replay_method();
Method hybrid_method();

std::vector<Method> network_methods() {
  return {network_sgd_method(), dropout_method(), network_bflo_method(), network_langevin_method(),
          bgd_method(),         replay_method(),  hybrid_method()};
}

}  // namespace beliefbench::learners
