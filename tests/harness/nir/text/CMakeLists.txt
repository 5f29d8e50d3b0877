litmus_tests(nir_text_tests FOLDERS . USES litmus_nir)
