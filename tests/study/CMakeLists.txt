beliefbench_test(study SOURCES study_test.cpp LINKS beliefbench_study)
