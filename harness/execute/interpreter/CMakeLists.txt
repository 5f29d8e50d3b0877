litmus_library(litmus_interpreter FOLDERS . lanes memory search USES litmus_agx)
