cmake_minimum_required(VERSION 3.25)
project(litmus VERSION 0.2.0 LANGUAGES C CXX
  DESCRIPTION "GPU memory-model conformance suite and litmus harness")

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# With no build type: optimised, with assertions on, since a gate must not run past a broken invariant.
if(NOT CMAKE_BUILD_TYPE)
  add_compile_options(-O2)
endif()

# Elsewhere GCC fuses a multiplication and an addition by default, which changes how a result rounds.
if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
  add_compile_options(-ffp-contract=off)
endif()

option(LITMUS_WERROR "Treat compiler warnings as errors" OFF)
option(LITMUS_TCMALLOC "Allocate with tcmalloc; sanitizers need their own allocator" ON)
option(BUILD_TESTING "Build the tests and the benchmark" OFF)

include(GNUInstallDirs)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)

add_subdirectory(litmus)
add_subdirectory(generators)
add_subdirectory(compiler)
add_subdirectory(results)
add_subdirectory(harness)
include(cmake/Packaging.cmake)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
