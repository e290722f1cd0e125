find_package(LibArchive REQUIRED)
add_library(beliefbench_data_fixtures STATIC fixtures.cpp)
target_include_directories(beliefbench_data_fixtures PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(beliefbench_data_fixtures
  PUBLIC beliefbench_data PRIVATE Catch2::Catch2 LibArchive::LibArchive)
target_compile_options(beliefbench_data_fixtures PRIVATE -O0)

beliefbench_test(data LINKS beliefbench_data_fixtures SOURCES
  columns_test.cpp featurizer_test.cpp formats_test.cpp input_test.cpp named_test.cpp
  round_trip_test.cpp stream_test.cpp table_test.cpp)
set_target_properties(test_data PROPERTIES UNITY_BUILD ON)
