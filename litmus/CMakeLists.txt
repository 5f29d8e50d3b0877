litmus_library(litmus_core FOLDERS . explain format model program search)
