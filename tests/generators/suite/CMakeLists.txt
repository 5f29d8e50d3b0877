litmus_tests(suite_tests FOLDERS . USES litmus_suite)
