find_path(OPENCL_HEADERS CL/cl_icd.h REQUIRED)

litmus_library(litmus_opencl FOLDERS . to_c
  USES litmus_vulkan litmus_libclc litmus_shader SPIRV-Tools-static ${CMAKE_DL_LIBS})
target_include_directories(litmus_opencl SYSTEM PUBLIC ${OPENCL_HEADERS})
target_compile_definitions(litmus_opencl PUBLIC CL_TARGET_OPENCL_VERSION=300)
