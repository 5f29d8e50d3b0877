litmus_tests(core_tests FOLDERS . USES litmus_core nlohmann_json::nlohmann_json)
