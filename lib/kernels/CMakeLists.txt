find_package(hwy REQUIRED)
beliefbench_layer(kernels SOURCES random.cpp rng.cpp targets.cpp USES core)
target_link_libraries(beliefbench_kernels PRIVATE hwy::hwy)
# The kernels keep vectors in arrays and structs, which SVE's sizeless types forbid; those
# processors run the NEON code. SSSE3 would add compile time for no processor in use.
target_compile_definitions(beliefbench_kernels PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128)")
