include(CMakePackageConfigHelpers)

# The command finds the plugin at ../lib, so the folders are not configurable.
install(TARGETS Passport EXPORT PassportTargets LIBRARY DESTINATION lib)
install(TARGETS passport RUNTIME DESTINATION bin)
install(DIRECTORY include/passport DESTINATION include)
set_target_properties(Passport passport PROPERTIES INSTALL_RPATH "${LLVM_LIBRARY_DIR}")

set(package_dir lib/cmake/Passport)
install(EXPORT PassportTargets NAMESPACE Passport:: DESTINATION ${package_dir})
write_basic_package_version_file(PassportConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/PassportConfig.cmake cmake/UseLLVM.cmake
              "${PROJECT_BINARY_DIR}/PassportConfigVersion.cmake"
        DESTINATION ${package_dir})
