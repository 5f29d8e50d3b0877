litmus_library(litmus_process FOLDERS . USES Threads::Threads SPIRV-Tools-static SPIRV-Headers::SPIRV-Headers)
