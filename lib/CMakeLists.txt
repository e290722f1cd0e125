# Lowest layer first.
add_subdirectory(core)
add_subdirectory(kernels)
add_subdirectory(data)
