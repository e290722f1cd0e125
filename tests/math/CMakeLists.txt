beliefbench_test(math SOURCES flows_test.cpp LINKS beliefbench_math)
