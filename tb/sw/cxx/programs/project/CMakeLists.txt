cmake_minimum_required(VERSION 3.21)
project(shapes CXX)
set(CMAKE_CXX_STANDARD 20)

add_library(shapes shapes.cpp)
add_executable(main main.cpp)
target_link_libraries(main shapes stdc++)

enable_testing()
add_test(NAME runs COMMAND main)
