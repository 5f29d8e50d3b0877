add_subdirectory(libclc)

litmus_library(litmus_rusticl FOLDERS . USES litmus_mesa litmus_opencl litmus_libclc)
