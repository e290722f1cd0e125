// The methods of bll-bandit.
#include "policies/method.hpp"

namespace beliefbench::policies {

Method marginalize_method();
Method sample_new_method();
Method sample_all_method();
Method adaptive_method();
Method batch_train_method();
Method hybrid_method();
Method linear_method();

std::vector<Method> methods() {
  return {marginalize_method(), sample_new_method(), sample_all_method(), adaptive_method(),
          batch_train_method(), hybrid_method(),     linear_method()};
}

}  // namespace beliefbench::policies
