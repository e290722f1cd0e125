beliefbench_layer(math SOURCES blocked_gaussian.cpp covariance_choice.cpp expected_likelihood.cpp flows.cpp gaussian.cpp
  USES core kernels LINKS Eigen3::Eigen)
set_target_properties(beliefbench_math PROPERTIES UNITY_BUILD ON)
