litmus_library(litmus_nir FOLDERS text arithmetic lower drivers drivers/nvk drivers/radv
  USES litmus_script_lower SPIRV-Tools-opt)
# For HasResultAndType.
set_source_files_properties(lower/dead_spirv.cpp PROPERTIES
  COMPILE_DEFINITIONS SPV_ENABLE_UTILITY_CODE)
