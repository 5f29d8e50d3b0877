litmus_tests(mesa_tests FOLDERS . ../nir USES litmus_mesa litmus_interpreter litmus_shader litmus_suite)
