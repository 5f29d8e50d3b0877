litmus_tests(agx_tests FOLDERS . USES litmus_agx)
