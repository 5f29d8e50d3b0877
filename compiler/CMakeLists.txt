add_subdirectory(agx)
litmus_library(litmus_compiler FOLDERS . ir spirv passes backend
  USES litmus_agx SPIRV-Headers::SPIRV-Headers SPIRV-Tools-static)
# For HasResultAndType.
set_source_files_properties(spirv/source.cpp PROPERTIES COMPILE_DEFINITIONS SPV_ENABLE_UTILITY_CODE)
add_subdirectory(mutants)
