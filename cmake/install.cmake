# The headers, and the package that find_package(gpuprim) reads.
include(CMakePackageConfigHelpers)

set(package_directory ${CMAKE_INSTALL_DATADIR}/cmake/gpuprim)
write_basic_package_version_file(gpuprim-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/gpuprim TYPE INCLUDE)
install(TARGETS gpuprim EXPORT gpuprim)
install(EXPORT gpuprim FILE gpuprim-targets.cmake NAMESPACE gpuprim:: DESTINATION ${package_directory})
install(FILES ${PROJECT_BINARY_DIR}/gpuprim-config-version.cmake cmake/gpuprim-config.cmake cmake/gpuprim-distributed.cmake
        DESTINATION ${package_directory})
install(FILES LICENSE TYPE DOC)
