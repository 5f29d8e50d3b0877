litmus_library(shader_test_support FOLDERS support USES litmus_core SPIRV-Headers::SPIRV-Headers)
litmus_tests(shader_tests FOLDERS . USES litmus_shader shader_test_support)
