# Lowest layer first.
add_subdirectory(core)
add_subdirectory(kernels)
add_subdirectory(data)
add_subdirectory(fetch)
add_subdirectory(nn)
add_subdirectory(online)
add_subdirectory(bandit)
