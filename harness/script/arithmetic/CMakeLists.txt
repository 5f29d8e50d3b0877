litmus_library(litmus_arithmetic FOLDERS . USES litmus_core SPIRV-Headers::SPIRV-Headers)
# The bounds rest on finding what each operation rounded away, which a fused one would hide.
target_compile_options(litmus_arithmetic PRIVATE -ffp-contract=off)
