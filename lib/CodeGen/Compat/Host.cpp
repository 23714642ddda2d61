#include "Compat/Host.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/MC/TargetRegistry.h"
#include <atomic>
#include <cstdint>
#include <dlfcn.h>
#include <link.h>
#include <unwind.h>

using namespace passport;

namespace {
/// An LLVM, as dlsym finds it.
struct Library {
  void *GetVersion = nullptr;
  /// A host that links LLVM statically may lack the C interface.
  void *GetRegistry = nullptr;

  /// A null \p Name stands for the whole process.
  explicit Library(const char *Name) {
    if (void *Handle = dlopen(Name, RTLD_LAZY | RTLD_NOLOAD)) {
      GetVersion = dlsym(Handle, "LLVMGetVersion");
      GetRegistry = dlsym(Handle, "_ZN4llvm12PassRegistry15getPassRegistryEv");
      dlclose(Handle);
    }
  }
};
} // namespace

static std::string getVersion(const Library &Of) {
  if (!Of.GetVersion)
    return "of an unknown release";
  unsigned Major = 0, Minor = 0, Patch = 0;
  reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(Of.GetVersion)(
      &Major, &Minor, &Patch);
  return std::to_string(Major) + "." + std::to_string(Minor) + "." +
         std::to_string(Patch);
}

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

/// The LLVM that Passport links. Passport's own file finds it as well as its
/// name does, and spares the loader a list of all that LLVM depends on.
static Library findOwnLLVM() {
  std::string Self = compat::getOwnFile();
  return Library(Self.empty() ? PASSPORT_LLVM_SONAME : Self.c_str());
}

static std::string describe(const Library &Own, const std::string &HostVersion,
                            void *InHost) {
  auto Where = [](void *Symbol) -> std::string {
    const char *Name = findFile(Symbol).dlpi_name;
    return Name && *Name ? Name : "built into the program";
  };
  return "this Passport is for LLVM " LLVM_VERSION_STRING " (" +
         Where(Own.GetVersion) + "), but the host runs LLVM " + HostVersion +
         " (" + Where(InHost) +
         "); rebuild Passport against the host's LLVM, or use a "
         "clang, llc or lld of Passport's (Rust reaches lld by "
         "-Clinker-plugin-lto)";
}

std::optional<std::string> compat::describeForeignHost() {
  // Once Passport's LLVM is the process's, nothing loaded later comes before
  // it.
  static std::atomic<bool> IsOwn = false;
  if (IsOwn)
    return std::nullopt;
  Library Own = findOwnLLVM(), Host(nullptr);
  if (Host.GetVersion && Host.GetVersion != Own.GetVersion)
    return describe(Own, getVersion(Host), Host.GetVersion);
  if (Host.GetRegistry && Host.GetRegistry != Own.GetRegistry)
    return describe(Own, "of an unknown release", Host.GetRegistry);
  // Releases of one series share the library's name.
  std::string Built = std::to_string(LLVM_VERSION_MAJOR) + "." +
                      std::to_string(LLVM_VERSION_MINOR) + "." +
                      std::to_string(LLVM_VERSION_PATCH);
  if (getVersion(Own) != Built)
    return describe(Own, getVersion(Own), Own.GetVersion);
  IsOwn = Host.GetVersion && Host.GetRegistry;
  return std::nullopt;
}

std::optional<std::string> compat::describeForeignCaller() {
  if (std::optional<std::string> Refusal = describeForeignHost())
    return Refusal;
  if (isCalledByLLVM() || !llvm::TargetRegistry::targets().empty())
    return std::nullopt;
  return describe(findOwnLLVM(), "of an unknown release", nullptr);
}

bool compat::isCalledByLLVM() {
  Library Own = findOwnLLVM(), Host(nullptr);
  struct Search {
    const void *Files[3];
    bool Found = false;
  } S{{findFile(Own.GetVersion).dlpi_phdr, findFile(Host.GetVersion).dlpi_phdr,
       findFile(Host.GetRegistry).dlpi_phdr}};
  _Unwind_Backtrace(
      [](_Unwind_Context *Frame, void *Data) {
        auto &S = *static_cast<Search *>(Data);
        const void *Caller =
            findFile(uintptr_t(_Unwind_GetIP(Frame))).dlpi_phdr;
        for (const void *File : S.Files)
          S.Found |= File && File == Caller;
        return S.Found ? _URC_END_OF_STACK : _URC_NO_REASON;
      },
      &S);
  return S.Found;
}
