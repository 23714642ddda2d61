include(CMakePackageConfigHelpers)

# The command and clang's configuration find the plugin by a relative path, so the prefix can move
# and the folders are not configurable.
install(TARGETS Passport PassportGuard passport EXPORT PassportTargets
  LIBRARY DESTINATION lib RUNTIME DESTINATION bin)
if(TARGET passport-port)
  install(TARGETS passport-port RUNTIME DESTINATION bin)
  set_target_properties(passport-port PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
if(TARGET PassportCommands)
  install(TARGETS PassportCommands LIBRARY DESTINATION lib/passport)
  set_target_properties(PassportCommands PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
endif()
install(TARGETS PassportLoader LIBRARY DESTINATION lib/passport)
install(DIRECTORY "${PROJECT_BINARY_DIR}/lib/passport" DESTINATION lib USE_SOURCE_PERMISSIONS
  PATTERN *.so EXCLUDE)
install(DIRECTORY include/passport DESTINATION include)
install(DIRECTORY docs DESTINATION share/doc/passport)
install(FILES README.md DESTINATION share/doc/passport)
if(PASSPORT_BUILD_ADVICE)
  install(FILES share/release.cfg DESTINATION share/passport)
  install(DIRECTORY python/passport DESTINATION lib/python3/dist-packages PATTERN __pycache__ EXCLUDE)
  install(FILES models/README.md models/curve.svg DESTINATION share/doc/passport/models)
endif()
set_target_properties(Passport passport PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

set(package_dir lib/cmake/Passport)
install(EXPORT PassportTargets NAMESPACE Passport:: DESTINATION ${package_dir})
configure_file(cmake/PassportConfig.cmake.in PassportConfig.cmake @ONLY)
write_basic_package_version_file(PassportConfigVersion.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/PassportAdvise.cmake cmake/UseLLVM.cmake
              "${PROJECT_BINARY_DIR}/PassportConfig.cmake"
              "${PROJECT_BINARY_DIR}/PassportConfigVersion.cmake"
        DESTINATION ${package_dir})
