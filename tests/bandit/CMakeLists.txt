beliefbench_test(bandit SOURCES last_layer_test.cpp methods_test.cpp LINKS beliefbench_bandit)
target_compile_definitions(test_bandit PRIVATE
  BELIEFBENCH_STATE_FIXTURE="${CMAKE_CURRENT_SOURCE_DIR}/state-format-1.bin")
