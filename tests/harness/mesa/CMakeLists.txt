litmus_tests(mesa_tests FOLDERS . USES litmus_mesa)
