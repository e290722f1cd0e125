beliefbench_layer(datatool SOURCES file_commands.cpp store_commands.cpp
  USES core data fetch report suite)
set_target_properties(beliefbench_datatool PROPERTIES UNITY_BUILD ON)
