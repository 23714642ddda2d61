#ifndef PASSPORT_BUILD_PROBES_H
#define PASSPORT_BUILD_PROBES_H

#include "Support/Files.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

namespace passport::tool {

/// Whether autoconf, CMake or Meson made \p File only to try the compiler. Such
/// code is advised like any other, but is no part of the program.
inline bool isProbe(llvm::StringRef File, llvm::StringRef Folder) {
  if (File.empty())
    return false;
  if (llvm::Regex("^(lib)?conftest[0-9]*([-.]|$)")
          .match(llvm::sys::path::filename(File)))
    return true;
  std::string Paths = makeAbsolute(File, Folder) + " " + Folder.str() + "/";
  return llvm::any_of(
      std::array{"/CMakeFiles/CMakeScratch/", "/CMakeFiles/CMakeTmp/",
                 "/CompilerIdC/", "/CompilerIdCXX/", "/CompilerIdFortran/",
                 "/CMakeFiles/_CMakeLTOTest", "/CMakeDetermineCompilerABI_",
                 "/meson-private/"},
      [&](const char *Part) { return llvm::StringRef(Paths).contains(Part); });
}

} // namespace passport::tool

#endif // PASSPORT_BUILD_PROBES_H
