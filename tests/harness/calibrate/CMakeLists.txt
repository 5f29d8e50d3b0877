litmus_tests(calibrate_tests FOLDERS . USES litmus_calibrate litmus_asahi_simulation)
target_compile_definitions(calibrate_tests PRIVATE LITMUS_PROGRAM="$<TARGET_FILE:litmus>")
add_dependencies(calibrate_tests litmus)
