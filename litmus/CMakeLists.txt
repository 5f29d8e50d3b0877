litmus_library(litmus_core FOLDERS . format model)
