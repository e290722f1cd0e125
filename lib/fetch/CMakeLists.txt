# Only `beliefbench` links this: libcurl and its thirty libraries would double a runner's start-up.
find_package(CURL 7.66 REQUIRED)
beliefbench_layer(fetch SOURCES download.cpp fetch.cpp USES core data)
target_link_libraries(beliefbench_fetch PRIVATE CURL::libcurl)
