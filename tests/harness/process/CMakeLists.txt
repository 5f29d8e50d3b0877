litmus_tests(process_tests FOLDERS . USES litmus_process)
