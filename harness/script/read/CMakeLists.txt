litmus_library(litmus_script_read FOLDERS . amber
  USES litmus_core litmus_script_module litmus_shaderc)
