litmus_tests(core_tests FOLDERS . USES litmus_core litmus_suite nlohmann_json::nlohmann_json)
# It is exponential on purpose, and too slow without optimisation.
set_source_files_properties(plain_model.cpp PROPERTIES COMPILE_OPTIONS -O2)
