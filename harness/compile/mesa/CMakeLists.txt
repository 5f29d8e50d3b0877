litmus_library(litmus_mesa FOLDERS . ../nir
  USES litmus_vulkan litmus_process litmus_agx litmus_nir nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})
# The driver must find our ioctl() before the shim's.
target_link_options(litmus_mesa INTERFACE LINKER:--export-dynamic-symbol=ioctl)
