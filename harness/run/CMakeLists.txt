litmus_library(litmus_run FOLDERS .
  USES litmus_results litmus_suite litmus_interpreter litmus_bundled litmus_ir_model litmus_mesa
       litmus_device litmus_mutants)
set_source_files_properties(setup.cpp PROPERTIES
  COMPILE_DEFINITIONS LITMUS_VERSION="${PROJECT_VERSION}")
