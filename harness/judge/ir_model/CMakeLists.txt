litmus_library(litmus_ir_model FOLDERS . USES litmus_compiler litmus_shader)
