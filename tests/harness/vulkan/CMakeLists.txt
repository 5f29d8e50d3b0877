litmus_tests(vulkan_tests FOLDERS . USES litmus_vulkan)
