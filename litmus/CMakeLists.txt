litmus_library(litmus_core FOLDERS . explain format format/opencl model operational program search)
