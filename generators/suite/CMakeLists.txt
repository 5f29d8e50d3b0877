litmus_library(litmus_suite FOLDERS . USES litmus_core)
