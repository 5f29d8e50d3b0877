litmus_tests(asahi_tests FOLDERS . USES litmus_asahi litmus_mesa litmus_suite)
