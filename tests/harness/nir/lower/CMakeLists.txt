litmus_tests(nir_lower_tests FOLDERS . USES litmus_nir litmus_shaderc)
