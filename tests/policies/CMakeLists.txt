beliefbench_test(policies SOURCES last_layer_test.cpp methods_test.cpp probabilities_test.cpp
  LINKS beliefbench_evaluation)
