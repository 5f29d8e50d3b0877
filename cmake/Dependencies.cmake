find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(fmt REQUIRED)
find_package(tl-expected REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(CLI11 REQUIRED)
find_package(SPIRV-Headers REQUIRED)
find_package(SPIRV-Tools REQUIRED)
find_package(SPIRV-Tools-opt REQUIRED)

# Fedora ships SPIRV-Tools only as a shared library, under the plain name.
if(NOT TARGET SPIRV-Tools-static)
  add_library(SPIRV-Tools-static ALIAS SPIRV-Tools)
endif()

# fmt 11 moved fmt::join from format.h to ranges.h.
if(fmt_VERSION VERSION_GREATER_EQUAL 11)
  target_compile_options(fmt::fmt INTERFACE "SHELL:-include fmt/ranges.h")
endif()
