litmus_tests(interpreter_tests FOLDERS . USES litmus_interpreter)
