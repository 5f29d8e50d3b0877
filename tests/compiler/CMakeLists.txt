litmus_tests(compiler_tests FOLDERS . USES litmus_compiler litmus_mutants)
