# Finds an installed clang, whose library reads C++ for the porter and commands for 'corpus -p'. It is
# that of LLVM's own prefix if there is one there, and else a package's, of the same release for choice.
# Passport::Clang has that library, and the LLVM on which it stands.

set(prefixes "/usr/lib/llvm-${LLVM_VERSION_MAJOR}" ${packaged})
if(LLVM_LINK_LLVM_DYLIB)
  list(PREPEND prefixes "${LLVM_BINARY_DIR}")
endif()
find_path(PASSPORT_CLANG_PREFIX include/clang/Tooling/Tooling.h HINTS ${prefixes}
  DOC "A prefix with clang 22 or later, its headers and libclang-cpp")
find_library(clang_library clang-cpp HINTS "${PASSPORT_CLANG_PREFIX}/lib" NO_DEFAULT_PATH NO_CACHE)
find_library(clang_llvm LLVM HINTS "${PASSPORT_CLANG_PREFIX}/lib" NO_DEFAULT_PATH NO_CACHE)

if(clang_library AND clang_llvm)
  add_library(Passport::Clang INTERFACE IMPORTED)
  target_include_directories(Passport::Clang INTERFACE "${PASSPORT_CLANG_PREFIX}/include")
  target_compile_options(Passport::Clang INTERFACE -DNDEBUG -fno-exceptions -fno-rtti)
  target_link_libraries(Passport::Clang INTERFACE "${clang_library}" "${clang_llvm}")
endif()
