function(litmus_warnings target)
  # Designated initialisers leave the other members at their defaults on purpose.
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers)
  if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
    # GCC 12 reports an overlap inside std::string's operator+ that cannot happen (GCC bug 105329).
    target_compile_options(${target} PRIVATE -Wno-restrict)
  endif()
  if(LITMUS_WERROR)
    target_compile_options(${target} PRIVATE -Werror)
  else()
    # A new enumerator, such as a shader stage, must be handled wherever there is a switch on it.
    target_compile_options(${target} PRIVATE -Werror=switch)
  endif()
endfunction()

# The .cpp files directly inside each folder.
function(litmus_sources result)
  list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

# litmus_library(NAME FOLDERS folder... USES library...)
function(litmus_library name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;USES" ${ARGN})
  litmus_sources(sources ${ARG_FOLDERS})
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${PROJECT_SOURCE_DIR})
  target_link_libraries(${name} PUBLIC ${ARG_USES} fmt::fmt tl::expected)
  litmus_warnings(${name})
endfunction()

# litmus_tests(NAME FOLDERS folder... USES library...)
function(litmus_tests name)
  cmake_parse_arguments(ARG "" "" "FOLDERS;USES" ${ARGN})
  litmus_sources(sources ${ARG_FOLDERS})
  add_executable(${name} ${sources})
  # GoogleTest's macros take three times as long to compile when optimised.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${ARG_USES} litmus_test_support GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
  litmus_warnings(${name})
  gtest_discover_tests(${name} NO_PRETTY_VALUES DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60)
endfunction()
