litmus_tests(arithmetic_tests FOLDERS . USES litmus_script_lower litmus_script_read)
