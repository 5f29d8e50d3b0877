litmus_tests(nir_arithmetic_tests FOLDERS . USES litmus_nir)
target_sources(nir_arithmetic_tests PRIVATE ../../script/arithmetic/calculator.cpp)
