litmus_library(litmus_core FOLDERS . explain format model operational program search)
