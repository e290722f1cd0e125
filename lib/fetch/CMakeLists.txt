find_package(CURL REQUIRED)
beliefbench_layer(fetch SOURCES download.cpp libcurl.cpp fetch.cpp USES core data)
target_include_directories(beliefbench_fetch SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_link_libraries(beliefbench_fetch PRIVATE ${CMAKE_DL_LIBS})
