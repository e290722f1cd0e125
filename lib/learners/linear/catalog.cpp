// The methods of beliefflow-lr.
#include "learners/method.hpp"

namespace beliefbench::learners {

Method arow_method();
Method sgd_method();
Method langevin_method();
Method bflo_method();
Method diagonal_arow_method();
Method laplace_method();
Method adagrad_method();
Method ftrl_method();

std::vector<Method> linear_methods() {
  return {arow_method(),          sgd_method(),     langevin_method(), bflo_method(),
          diagonal_arow_method(), laplace_method(), adagrad_method(),  ftrl_method()};
}

}  // namespace beliefbench::learners
