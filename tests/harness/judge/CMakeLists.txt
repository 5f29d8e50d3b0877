litmus_tests(judge_tests FOLDERS . USES litmus_harness shader_test_support)
