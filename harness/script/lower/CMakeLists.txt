litmus_library(litmus_script_lower FOLDERS . USES litmus_script_module)
