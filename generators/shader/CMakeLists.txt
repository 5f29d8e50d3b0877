litmus_library(litmus_shader FOLDERS . USES litmus_core SPIRV-Headers::SPIRV-Headers SPIRV-Tools-static)
