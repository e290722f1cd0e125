cmake_minimum_required(VERSION 3.22)
project(perceptron LANGUAGES CXX)

find_package(beliefbench 0.1 REQUIRED)
add_executable(perceptron perceptron.cpp)
target_link_libraries(perceptron PRIVATE beliefbench::beliefbench)
