# Lowest layer first.
add_subdirectory(core)
add_subdirectory(kernels)
