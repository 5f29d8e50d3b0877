litmus_sources(sources .)
add_executable(litmus ${sources})
target_link_libraries(litmus PRIVATE litmus_harness CLI11::CLI11 nlohmann_json::nlohmann_json)
litmus_warnings(litmus)
