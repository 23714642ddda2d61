# 'cpack' in the build folder makes a .deb, for Debian's LLVM.

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The Passport project" CACHE STRING "The package's maintainer")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# The plugin refuses any other release, so apt must not upgrade past it.
set(llvm ${LLVM_VERSION_MAJOR})
set(series "1:${llvm}.${LLVM_VERSION_MINOR}")
math(EXPR next "${LLVM_VERSION_PATCH} + 1")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "llvm-${llvm} (>= ${series}.${LLVM_VERSION_PATCH}~), llvm-${llvm} (<< ${series}.${next}~)")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${llvm}, lld-${llvm}, llvm-${llvm}-dev")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "time, valgrind, libclang-rt-${llvm}-dev")
include(CPack)
