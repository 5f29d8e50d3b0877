pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
find_package(ZLIB REQUIRED)
find_library(B64_LIBRARY b64 REQUIRED)

litmus_library(litmus_results FOLDERS . page USES litmus_core)
target_link_libraries(litmus_results
  PRIVATE nlohmann_json::nlohmann_json PkgConfig::RE2 ZLIB::ZLIB ${B64_LIBRARY})

# The HTML report carries its page inside the binary.
set(scripts dom words data view summary heat_map list graph test main)
list(TRANSFORM scripts REPLACE ".+" "page/\\0.js")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page/page.html page/page.css ${scripts})
set(script "")
foreach(file ${scripts})
  file(READ ${file} text)
  string(APPEND script "${text}")
endforeach()
file(READ page/page.css style)
file(READ page/page.html html)
string(CONFIGURE "${html}" page @ONLY)
configure_file(page/embedded.h.in page/embedded.h @ONLY)
target_include_directories(litmus_results PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
