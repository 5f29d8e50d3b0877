litmus_tests(rusticl_tests FOLDERS . USES litmus_rusticl litmus_interpreter)
