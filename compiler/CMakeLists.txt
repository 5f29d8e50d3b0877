add_subdirectory(agx)
litmus_library(litmus_compiler FOLDERS . ir spirv passes backend
  USES litmus_agx SPIRV-Headers::SPIRV-Headers SPIRV-Tools-static)
add_subdirectory(mutants)
