litmus_library(litmus_device FOLDERS . USES litmus_vulkan litmus_opencl litmus_process litmus_emit
  litmus_asahi_simulation nlohmann_json::nlohmann_json)
