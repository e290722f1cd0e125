find_package(Catch2 REQUIRED)

# beliefbench_test(<name> SOURCES ... LINKS ...): one test program, mirroring a folder of lib/.
function(beliefbench_test name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "" "SOURCES;LINKS")
  add_executable(test_${name} ${arg_SOURCES})
  set_target_properties(test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR}/tests)
  target_link_libraries(test_${name} PRIVATE Catch2::Catch2WithMain ${arg_LINKS})
  # Tests spend their time in the library; unoptimised, they compile three times faster.
  target_compile_options(test_${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_subdirectory(core)
add_subdirectory(kernels)
add_subdirectory(nn)
add_subdirectory(online)
add_subdirectory(bandit)
add_subdirectory(data)
add_subdirectory(fetch)
add_subdirectory(suite)
add_subdirectory(report)
add_subdirectory(end_to_end)

option(BELIEFBENCH_FUZZERS "Build the libFuzzer targets; see scripts/fuzz" OFF)
if(BELIEFBENCH_FUZZERS)
  add_subdirectory(fuzz)
endif()
