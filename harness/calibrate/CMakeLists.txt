litmus_library(litmus_calibrate FOLDERS .
  USES litmus_asahi litmus_interpreter litmus_vulkan litmus_process litmus_results
       nlohmann_json::nlohmann_json)
