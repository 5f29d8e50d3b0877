litmus_tests(read_script_tests FOLDERS . USES litmus_script_read)
