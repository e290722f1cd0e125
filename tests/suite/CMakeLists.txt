beliefbench_test(suite SOURCES suite_test.cpp LINKS beliefbench_cli)
target_compile_definitions(test_suite PRIVATE
  BELIEFBENCH_FIXTURES="${PROJECT_SOURCE_DIR}/tests/fixtures")
