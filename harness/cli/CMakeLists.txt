litmus_sources(sources .)
add_executable(litmus ${sources})
target_link_libraries(litmus PRIVATE litmus_harness litmus_calibrate CLI11::CLI11
  nlohmann_json::nlohmann_json)
litmus_warnings(litmus)

# A test makes thousands of small allocations, and glibc's allocator spends a fifth of a run on them.
if(LITMUS_TCMALLOC)
  pkg_check_modules(TCMALLOC REQUIRED IMPORTED_TARGET libtcmalloc_minimal)
  target_link_libraries(litmus PRIVATE PkgConfig::TCMALLOC)
endif()
