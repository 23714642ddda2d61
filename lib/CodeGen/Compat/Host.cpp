#include "Compat/Host.h"
#include "llvm-c/Core.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Support/DynamicLibrary.h"
#include <cstdint>
#include <link.h>
#include <unwind.h>

using namespace passport;

/// The entry of the loaded file that holds \p Address, or an empty one.
static dl_phdr_info findFile(uintptr_t Address) {
  std::pair<uintptr_t, dl_phdr_info> Search{Address, {}};
  dl_iterate_phdr(
      [](dl_phdr_info *File, size_t, void *Data) {
        auto &[Wanted, Found] = *static_cast<decltype(Search) *>(Data);
        for (const auto *Part = File->dlpi_phdr;
             Part != File->dlpi_phdr + File->dlpi_phnum; ++Part)
          if (Part->p_type == PT_LOAD &&
              Wanted - File->dlpi_addr - Part->p_vaddr < Part->p_memsz) {
            Found = *File;
            return 1;
          }
        return 0;
      },
      &Search);
  return Search.second;
}

static dl_phdr_info findFile(void *Symbol) {
  return findFile(reinterpret_cast<uintptr_t>(Symbol));
}

std::string compat::getOwnFile() {
  const char *Self = findFile(reinterpret_cast<void *>(&getOwnFile)).dlpi_name;
  return Self ? Self : "";
}

bool compat::isCalledByLLVM() {
  // Whichever way a host loads a plugin, it goes through this class.
  struct Search {
    const void *File;
    bool Found = false;
  } S{findFile(reinterpret_cast<void *>(
                   &llvm::sys::DynamicLibrary::getPermanentLibrary))
          .dlpi_phdr};
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        auto &S = *static_cast<Search *>(Data);
        S.Found = findFile(uintptr_t(_Unwind_GetIP(Frame))).dlpi_phdr == S.File;
        return S.Found ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &S);
  return S.Found;
}

bool compat::hidesItsLLVM() {
  return !isCalledByLLVM() && llvm::TargetRegistry::targets().empty();
}
