litmus_tests(ir_model_tests FOLDERS . USES litmus_ir_model litmus_bundled litmus_suite)
