beliefbench_layer(external SOURCES child.cpp line_protocol.cpp methods.cpp
  USES core kernels data learners policies)
set_target_properties(beliefbench_external PROPERTIES UNITY_BUILD ON)
