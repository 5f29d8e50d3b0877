litmus_library(litmus_bundled FOLDERS . USES litmus_compiler litmus_shader)
