litmus_tests(run_tests FOLDERS . USES litmus_run)
