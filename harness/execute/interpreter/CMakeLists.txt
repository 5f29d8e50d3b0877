litmus_library(litmus_interpreter FOLDERS . lanes memory random search USES litmus_agx)
