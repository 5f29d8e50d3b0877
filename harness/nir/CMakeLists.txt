litmus_library(litmus_nir FOLDERS text arithmetic lower drivers drivers/nvk drivers/radv
  USES litmus_script_lower)
