beliefbench_test(nn SOURCES encoders_test.cpp layers_test.cpp LINKS beliefbench_nn)
target_compile_definitions(test_nn PRIVATE
  BELIEFBENCH_TORCH_REFERENCE="${CMAKE_CURRENT_SOURCE_DIR}/torch_reference.txt")
