litmus_library(litmus_nir FOLDERS text arithmetic lower drivers drivers/radv USES litmus_script_lower)
