beliefbench_test(math SOURCES blocked_gaussian_test.cpp flows_test.cpp LINKS beliefbench_math)
