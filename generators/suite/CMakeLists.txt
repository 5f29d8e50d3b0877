litmus_library(litmus_suite FOLDERS . families USES litmus_core)
