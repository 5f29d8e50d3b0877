litmus_tests(shader_tests FOLDERS . USES litmus_shader)
