# Built on request by scripts/fuzz, which sets the sanitizers' flags for every layer.
foreach(format any arff cells csv idx jsonl libsvm npz pairs pgm vectors vw)
  add_executable(fuzz_${format} parser_fuzzer.cpp)
  target_compile_definitions(fuzz_${format} PRIVATE FUZZED_FORMAT="${format}")
  target_link_libraries(fuzz_${format} PRIVATE beliefbench_data)
  target_link_options(fuzz_${format} PRIVATE -fsanitize=fuzzer)
  list(APPEND fuzzers fuzz_${format})
endforeach()
add_custom_target(fuzzers DEPENDS ${fuzzers})
