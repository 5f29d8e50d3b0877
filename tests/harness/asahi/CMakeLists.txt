litmus_tests(asahi_tests FOLDERS . USES litmus_asahi litmus_mesa litmus_suite)

# litmus's own objects, with the simulated kernel behind their system calls.
add_executable(litmus_with_gpu system_calls/system_calls.cpp $<TARGET_OBJECTS:litmus>)
target_link_libraries(litmus_with_gpu PRIVATE litmus_harness litmus_calibrate)
target_link_options(litmus_with_gpu PRIVATE
  LINKER:--wrap=open,--wrap=close,--wrap=ioctl,--wrap=mmap,--wrap=munmap)
set_target_properties(litmus_with_gpu PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests)
litmus_warnings(litmus_with_gpu)
