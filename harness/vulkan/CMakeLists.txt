find_package(volk CONFIG QUIET)
if(NOT volk_FOUND)
  # Debian 12 ships volk as a header and a source file, with no CMake package.
  find_file(VOLK_SOURCE volk.c REQUIRED)
  add_library(volk STATIC ${VOLK_SOURCE})
  target_link_libraries(volk PUBLIC ${CMAKE_DL_LIBS})
  add_library(volk::volk ALIAS volk)
endif()

# The unpacked Mesa has Debian's folders, even on a system that has none like them.
if(NOT CMAKE_LIBRARY_ARCHITECTURE)
  set(CMAKE_LIBRARY_ARCHITECTURE ${CMAKE_SYSTEM_PROCESSOR}-linux-gnu)
endif()

litmus_library(litmus_vulkan FOLDERS . USES litmus_process volk::volk)
target_compile_definitions(litmus_vulkan PRIVATE SPV_ENABLE_UTILITY_CODE
  LITMUS_LIBRARY_ARCHITECTURE="${CMAKE_LIBRARY_ARCHITECTURE}")
