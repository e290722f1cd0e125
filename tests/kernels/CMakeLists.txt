beliefbench_test(kernels SOURCES elementwise_test.cpp products_test.cpp rng_test.cpp
  LINKS beliefbench_kernels)
