litmus_tests(arithmetic_tests FOLDERS . USES litmus_arithmetic)
