beliefbench_test(core SOURCES options_test.cpp LINKS beliefbench_core)
