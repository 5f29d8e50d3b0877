litmus_library(litmus_script_answer FOLDERS . USES litmus_script_lower litmus_results)
