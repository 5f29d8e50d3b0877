litmus_tests(calibrate_tests FOLDERS . USES litmus_calibrate litmus_asahi_simulation)
