# 'cpack' in the build folder makes a .deb, for Debian's LLVM.

set(CPACK_GENERATOR DEB)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_PACKAGE_CONTACT "The Passport project" CACHE STRING "The package's maintainer")
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)

# The plugin refuses any other release, so apt must not upgrade past it. The tools do not hold the
# library at theirs, and dpkg-shlibdeps misses it behind the link in LLVM's own folder.
set(llvm ${LLVM_VERSION_MAJOR})
set(series "1:${llvm}.${LLVM_VERSION_MINOR}")
math(EXPR next "${LLVM_VERSION_PATCH} + 1")
set(held "")
foreach(package IN ITEMS llvm-${llvm} libllvm${llvm})
  list(APPEND held "${package} (>= ${series}.${LLVM_VERSION_PATCH}~)" "${package} (<< ${series}.${next}~)")
endforeach()
list(JOIN held ", " CPACK_DEBIAN_PACKAGE_DEPENDS)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "clang-${llvm}, lld-${llvm}, llvm-${llvm}-dev, python3-numpy")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "time, valgrind, libclang-rt-${llvm}-dev")
include(CPack)
