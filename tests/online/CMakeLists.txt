beliefbench_test(online SOURCES flows_test.cpp learners_test.cpp
  LINKS beliefbench_online Eigen3::Eigen)
