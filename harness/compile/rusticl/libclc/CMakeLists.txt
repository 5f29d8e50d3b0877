litmus_library(litmus_libclc FOLDERS . USES litmus_vulkan ${CMAKE_DL_LIBS})
# Rusticl must find our open64() before the C library's.
target_link_options(litmus_libclc INTERFACE LINKER:--export-dynamic-symbol=open64)
