litmus_tests(opencl_tests FOLDERS . USES litmus_device shader_test_support)
