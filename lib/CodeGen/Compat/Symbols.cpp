#include "Compat/Symbols.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Object/ELFObjectFile.h"
#include <dlfcn.h>

using namespace llvm;
using namespace passport;

std::vector<compat::StaticMember> compat::findStaticMembers(const void *Inside,
                                                            StringRef Member) {
  Dl_info Library;
  if (!dladdr(Inside, &Library))
    return {};
  auto Opened = expectedToOptional(
      object::ObjectFile::createObjectFile(Library.dli_fname));
  const auto *File =
      Opened ? dyn_cast<object::ELFObjectFileBase>(Opened->getBinary())
             : nullptr;
  if (!File)
    return {};

  std::string Mangled = (Twine(Member.size()) + Member + "E").str();
  char *Base = File->getEType() == ELF::ET_DYN
                   ? static_cast<char *>(Library.dli_fbase)
                   : nullptr;
  std::vector<StaticMember> Found;
  for (const auto &Table : {File->getDynamicSymbolIterators(), File->symbols()})
    for (const object::ELFSymbolRef &Symbol : Table) {
      std::string Name =
          expectedToOptional(Symbol.getName()).value_or("").str();
      if (!StringRef(Name).ends_with(Mangled))
        continue;
      std::string Class = demangle(Name);
      Class = Class.substr(0, Class.rfind("::"));
      // The library's own definition, and the one that it may be bound to.
      if (uint64_t Offset = expectedToOptional(Symbol.getValue()).value_or(0))
        Found.push_back({Base + Offset, Class});
      if (void *Bound = dlsym(RTLD_DEFAULT, Name.c_str()))
        Found.push_back({Bound, Class});
    }
  return Found;
}
