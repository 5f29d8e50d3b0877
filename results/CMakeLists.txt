litmus_library(litmus_results FOLDERS . USES litmus_core nlohmann_json::nlohmann_json)
