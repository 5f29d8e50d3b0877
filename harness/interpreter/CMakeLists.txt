litmus_library(litmus_interpreter FOLDERS . USES litmus_agx)
