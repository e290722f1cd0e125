beliefbench_test(report
  SOURCES render_test.cpp statistics_test.cpp verdict_test.cpp LINKS beliefbench_report)
# The simulations draw half a billion numbers.
target_compile_options(test_report PRIVATE -O1)
set_target_properties(test_report PROPERTIES UNITY_BUILD ON)
