add_subdirectory(process)
add_subdirectory(vulkan)
add_subdirectory(opencl)
add_subdirectory(asahi)
add_subdirectory(compile/bundled)
add_subdirectory(compile/mesa)
add_subdirectory(compile/rusticl)
add_subdirectory(execute/interpreter)
add_subdirectory(asahi/simulation)
add_subdirectory(calibrate)
add_subdirectory(execute/device)
add_subdirectory(judge/ir_model)
add_subdirectory(script/arithmetic)
add_subdirectory(script/module)
add_subdirectory(script/read)
add_subdirectory(script/lower)
add_subdirectory(script/answer)
add_subdirectory(script/run)
add_subdirectory(nir)

litmus_library(litmus_emit FOLDERS emit USES litmus_shader)
litmus_library(litmus_pace FOLDERS pace USES litmus_emit litmus_results)
litmus_library(litmus_harness FOLDERS . select plan execute judge judge/symptoms mutation fuzz
  amber reduce
  USES litmus_results litmus_suite litmus_interpreter litmus_bundled litmus_ir_model litmus_mesa
       litmus_rusticl litmus_device litmus_mutants litmus_nir litmus_script_read litmus_script_run)
set_source_files_properties(target.cpp PROPERTIES
  COMPILE_DEFINITIONS LITMUS_VERSION="${PROJECT_VERSION}")

add_subdirectory(cli)
