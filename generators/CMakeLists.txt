add_subdirectory(shader)
add_subdirectory(suite)
