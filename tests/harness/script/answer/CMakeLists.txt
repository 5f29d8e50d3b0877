litmus_tests(script_answer_tests FOLDERS . USES litmus_script_answer litmus_script_read
  nlohmann_json::nlohmann_json)
