litmus_tests(script_run_tests FOLDERS . USES litmus_harness litmus_script_read)
