find_package(benchmark REQUIRED)

add_executable(beliefbench-micro
  micro/encoders.cpp micro/kernels.cpp micro/learners.cpp micro/main.cpp micro/readers.cpp
  micro/support.cpp)
target_link_libraries(beliefbench-micro PRIVATE
  beliefbench_evaluation benchmark::benchmark)
set_target_properties(beliefbench-micro PROPERTIES UNITY_BUILD ON)
