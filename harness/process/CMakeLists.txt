litmus_library(litmus_process FOLDERS . USES Threads::Threads)
