# The public library. It holds the private layers and shows none of their symbols, so a program
# that links it needs none of our dependencies' headers.
add_library(beliefbench_api SHARED policy.cpp suite.cpp)
add_library(beliefbench::beliefbench ALIAS beliefbench_api)
target_link_libraries(beliefbench_api PRIVATE beliefbench_cli)
target_link_options(beliefbench_api PRIVATE LINKER:--exclude-libs,ALL)
target_compile_features(beliefbench_api PUBLIC cxx_std_20)
target_include_directories(beliefbench_api PUBLIC
  $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set_target_properties(beliefbench_api PROPERTIES
  UNITY_BUILD ON OUTPUT_NAME beliefbench EXPORT_NAME beliefbench VERSION ${PROJECT_VERSION} SOVERSION 0
  INSTALL_RPATH "$ORIGIN")
