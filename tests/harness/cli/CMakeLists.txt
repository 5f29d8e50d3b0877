find_path(VALIJSON_INCLUDE_DIR valijson/validator.hpp REQUIRED)

pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

litmus_tests(cli_tests FOLDERS . USES litmus_results nlohmann_json::nlohmann_json PkgConfig::RE2)
target_include_directories(cli_tests SYSTEM PRIVATE ${VALIJSON_INCLUDE_DIR})
target_compile_definitions(cli_tests PRIVATE VALIJSON_USE_EXCEPTIONS=1
  LITMUS_BUILD_DIR="${PROJECT_BINARY_DIR}")
add_dependencies(cli_tests litmus litmus_with_gpu manual)
