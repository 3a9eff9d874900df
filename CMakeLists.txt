cmake_minimum_required(VERSION 3.22)
project(carom VERSION 1.0.0 LANGUAGES CXX
        DESCRIPTION "Headless, deterministic simulator of shots and drives")

option(CAROM_TESTS "Build the tests" ON)
option(CAROM_PEERS "Build the engines that the benchmark compares against" OFF)
option(CAROM_WERROR "Treat compiler warnings as errors" OFF)

include(cmake/Compiler.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Layers.cmake)

add_subdirectory(src)
add_subdirectory(cli)
if(CAROM_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(CAROM_PEERS)
  add_subdirectory(scripts/benchmarks/peers)
endif()
