beliefbench_layer(external SOURCES child.cpp line_protocol.cpp methods.cpp policy.cpp
  USES core kernels math data learners policies)
set_target_properties(beliefbench_external PROPERTIES UNITY_BUILD ON)
