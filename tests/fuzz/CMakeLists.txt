litmus_library(litmus_fuzz_targets FOLDERS targets
  USES litmus_suite litmus_shader litmus_ir_parser litmus_mesa litmus_results
       litmus_script_read litmus_nir litmus_shaderc)
litmus_tests(fuzz_tests FOLDERS replay USES litmus_fuzz_targets)

option(LITMUS_FUZZ "Build the libFuzzer binary; tests/fuzz/run sets up such a build" OFF)
if(LITMUS_FUZZ)
  add_executable(litmus_fuzzer fuzzer.cpp)
  target_link_libraries(litmus_fuzzer PRIVATE litmus_fuzz_targets)
  target_link_options(litmus_fuzzer PRIVATE -fsanitize=fuzzer)
  litmus_warnings(litmus_fuzzer)
endif()
