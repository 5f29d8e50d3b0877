litmus_library(litmus_mesa FOLDERS . USES litmus_vulkan litmus_process litmus_agx)
