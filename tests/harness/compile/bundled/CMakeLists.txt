litmus_tests(bundled_tests FOLDERS . USES litmus_bundled litmus_interpreter litmus_ir_parser)
