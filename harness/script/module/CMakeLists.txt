litmus_library(litmus_script_module FOLDERS . USES litmus_arithmetic litmus_compiler)
