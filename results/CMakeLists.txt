pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)

litmus_library(litmus_results FOLDERS . USES litmus_core)
target_link_libraries(litmus_results PRIVATE nlohmann_json::nlohmann_json PkgConfig::RE2)

# The HTML report carries its page inside the binary.
foreach(part page.html page.css graph.js page.js)
  string(MAKE_C_IDENTIFIER ${part} variable)
  file(READ page/${part} ${variable})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/${part})
endforeach()
string(CONFIGURE "${page_html}" page @ONLY)
configure_file(page/embedded.h.in page/embedded.h @ONLY)
target_include_directories(litmus_results PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
