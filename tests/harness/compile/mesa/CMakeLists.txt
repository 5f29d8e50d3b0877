litmus_tests(mesa_tests FOLDERS . USES litmus_mesa litmus_interpreter litmus_shader litmus_suite)
