add_test(NAME python COMMAND ${Python_EXECUTABLE} -B -m pytest -q -rs -p no:cacheprovider
                             ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(python PROPERTIES
  ENVIRONMENT "BELIEFBENCH_BUILD=${PROJECT_BINARY_DIR};OMP_WAIT_POLICY=passive")
