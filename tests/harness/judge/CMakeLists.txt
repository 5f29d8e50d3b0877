litmus_tests(judge_tests FOLDERS . USES litmus_harness)
