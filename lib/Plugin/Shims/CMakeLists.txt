# What stands between a host and the plugin. It all goes in lib/passport.
set(shims "${PROJECT_BINARY_DIR}/lib/passport")

add_library(PassportLoader MODULE Loader.cpp)
target_include_directories(PassportLoader PRIVATE ../../CodeGen)
target_include_directories(PassportLoader SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
target_link_libraries(PassportLoader PRIVATE ${CMAKE_DL_LIBS})
set_target_properties(PassportLoader PROPERTIES OUTPUT_NAME loader)

add_library(PassportRelease MODULE Release.cpp)
target_compile_definitions(PassportRelease PRIVATE PASSPORT_VERSION="${PROJECT_VERSION}")
target_link_libraries(PassportRelease PRIVATE Passport::LLVM)
set_target_properties(PassportRelease PROPERTIES OUTPUT_NAME release)

set_target_properties(PassportLoader PassportRelease PROPERTIES
  PREFIX ""
  LIBRARY_OUTPUT_DIRECTORY "${shims}"
  CXX_VISIBILITY_PRESET hidden
  VISIBILITY_INLINES_HIDDEN ON)
add_dependencies(Passport PassportLoader PassportRelease)

function(passport_wrap_lld path PASSPORT_LLD_FLAGS)
  configure_file("${PROJECT_SOURCE_DIR}/share/lld.sh.in" "${shims}/${path}" @ONLY
    FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ
                     WORLD_EXECUTE)
endfunction()

# Each name has a folder, so that `passport build` can put one on the PATH without the other.
foreach(name IN ITEMS ld.lld ld.lld-${LLVM_VERSION_MAJOR})
  passport_wrap_lld(${name}/${name} "")
endforeach()
foreach(name IN ITEMS ld.lld wasm-ld)
  passport_wrap_lld(release/${name} "-mllvm -passport-default-release")
endforeach()
