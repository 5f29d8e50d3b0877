litmus_library(litmus_script_answer FOLDERS . USES litmus_results)
