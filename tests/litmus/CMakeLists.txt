litmus_tests(core_tests FOLDERS . USES litmus_core litmus_suite nlohmann_json::nlohmann_json)
