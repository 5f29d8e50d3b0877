# Debian 12's libshaderc.so is under-linked, so there the archives are linked. OGLCompiler marks
# it: newer releases of glslang no longer have that library.
find_library(OGL_COMPILER_LIBRARY OGLCompiler)
if(OGL_COMPILER_LIBRARY)
  set(shaderc shaderc_combined glslang MachineIndependent OSDependent GenericCodeGen OGLCompiler
    SPIRV SPIRV-Tools-opt Threads::Threads)
else()
  find_library(SHADERC_LIBRARY NAMES shaderc_shared shaderc REQUIRED)
  set(shaderc ${SHADERC_LIBRARY})
endif()
add_library(litmus_shaderc INTERFACE)
target_link_libraries(litmus_shaderc INTERFACE ${shaderc} SPIRV-Tools-static)

litmus_library(litmus_shader FOLDERS . ast lowering runnable stress
  USES litmus_core SPIRV-Headers::SPIRV-Headers litmus_shaderc)
