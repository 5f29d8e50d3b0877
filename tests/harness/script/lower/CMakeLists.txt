litmus_tests(lower_tests FOLDERS . USES litmus_script_lower litmus_script_read SPIRV-Tools-opt)
