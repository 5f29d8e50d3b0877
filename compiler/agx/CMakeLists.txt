litmus_library(litmus_agx FOLDERS .)
