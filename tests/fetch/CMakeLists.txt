beliefbench_test(fetch SOURCES fetch_test.cpp loopback_server.cpp
  LINKS beliefbench_fetch beliefbench_data_fixtures)
