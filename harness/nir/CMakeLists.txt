litmus_library(litmus_nir FOLDERS text arithmetic lower drivers USES litmus_script_lower)
