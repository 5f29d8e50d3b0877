litmus_library(litmus_script_run FOLDERS .
  USES litmus_script_answer litmus_script_lower litmus_pace litmus_process)
