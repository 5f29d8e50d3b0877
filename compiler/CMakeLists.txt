add_subdirectory(agx)
litmus_library(litmus_compiler FOLDERS .
  USES litmus_agx SPIRV-Headers::SPIRV-Headers SPIRV-Tools-static)
