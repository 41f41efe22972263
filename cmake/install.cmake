include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(config_dir ${CMAKE_INSTALL_LIBDIR}/cmake/midline)
write_basic_package_version_file(midlineConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS midline EXPORT midlineTargets FILE_SET HEADERS)
install(EXPORT midlineTargets NAMESPACE midline:: DESTINATION ${config_dir})
install(FILES cmake/midlineConfig.cmake ${PROJECT_BINARY_DIR}/midlineConfigVersion.cmake
        DESTINATION ${config_dir})
