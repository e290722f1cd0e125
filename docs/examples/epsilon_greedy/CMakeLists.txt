cmake_minimum_required(VERSION 3.22)
project(epsilon_greedy LANGUAGES CXX)

find_package(beliefbench 0.1 REQUIRED)
add_executable(epsilon_greedy epsilon_greedy.cpp)
target_link_libraries(epsilon_greedy PRIVATE beliefbench::beliefbench)
