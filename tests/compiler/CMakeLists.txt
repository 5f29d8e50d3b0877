litmus_library(litmus_ir_parser FOLDERS ir_parser USES litmus_compiler)
litmus_tests(compiler_tests FOLDERS . USES litmus_ir_parser litmus_mutants)
