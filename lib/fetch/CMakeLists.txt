# A layer of its own, because loading libcurl and its thirty libraries would slow every start of
# the three runners.
find_package(CURL REQUIRED)
beliefbench_layer(fetch SOURCES download.cpp fetch.cpp USES core data)
target_link_libraries(beliefbench_fetch PRIVATE CURL::libcurl)
