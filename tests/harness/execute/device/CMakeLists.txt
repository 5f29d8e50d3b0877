litmus_tests(device_tests FOLDERS . USES litmus_device shader_test_support)
