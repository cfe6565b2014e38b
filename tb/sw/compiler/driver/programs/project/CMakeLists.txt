cmake_minimum_required(VERSION 3.21)
project(scale C)

include(CheckTypeSize)
check_type_size(long LONG_BYTES)
message(STATUS "long has ${LONG_BYTES} bytes")

add_library(scale scale.c)
add_executable(main main.c)
target_link_libraries(main scale m)

enable_testing()
add_test(NAME runs COMMAND main)
