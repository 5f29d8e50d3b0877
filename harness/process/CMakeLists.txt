litmus_library(litmus_process FOLDERS . ../transform USES Threads::Threads SPIRV-Tools-static SPIRV-Headers::SPIRV-Headers)
