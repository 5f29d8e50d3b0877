litmus_tests(core_tests FOLDERS . USES litmus_core)
