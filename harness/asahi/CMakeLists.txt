litmus_library(litmus_asahi FOLDERS . USES litmus_agx litmus_shader)
