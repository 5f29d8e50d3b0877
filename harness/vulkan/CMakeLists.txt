litmus_library(litmus_vulkan FOLDERS . USES litmus_shader)
