litmus_library(litmus_suite FOLDERS . families uniform USES litmus_core)
