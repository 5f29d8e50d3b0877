litmus_library(litmus_mutants FOLDERS . USES litmus_compiler)
