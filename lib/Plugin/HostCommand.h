// What the host's command line says, read before the host has parsed it.

#ifndef PASSPORT_PLUGIN_HOSTCOMMAND_H
#define PASSPORT_PLUGIN_HOSTCOMMAND_H

#include "llvm/Support/Error.h"
#include <vector>

namespace passport {

struct HostCommand {
  /// All its arguments, with response files expanded.
  std::vector<std::string> Words;
  /// Whether it is ld, ld.lld, ld64.lld, lld-link or wasm-ld.
  bool IsLinker = false;
  /// A linker's output, and its ThinLTO cache.
  std::string Output, Cache;
  /// The values of -mllvm, those of -plugin-opt that are LLVM's options, and
  /// those of --load-pass-plugin.
  std::vector<std::string> LLVMOptions, LTOOptions, PassPlugins;
};

llvm::Expected<HostCommand> readHostCommand();

} // namespace passport

#endif // PASSPORT_PLUGIN_HOSTCOMMAND_H
