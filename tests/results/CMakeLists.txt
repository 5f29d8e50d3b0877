litmus_tests(results_tests FOLDERS . USES litmus_results)
