litmus_tests(page_tests FOLDERS . USES litmus_results litmus_process nlohmann_json::nlohmann_json)
target_sources(page_tests PRIVATE ../harness/cli/shell.cpp)
target_compile_definitions(page_tests PRIVATE LITMUS_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(page_tests litmus)
