// Says whose the bytes of an object file are.

#ifndef PASSPORT_TUNING_OBJECTBYTES_H
#define PASSPORT_TUNING_OBJECTBYTES_H

#include "Tuning/Climb.h"
#include "llvm/ADT/StringMap.h"

namespace passport {

class ObjectBytes {
public:
  /// Show it each function as that is printed.
  void note(const llvm::MachineFunction &MF);

  /// The total is of all sections that are loaded. A function's Code has its
  /// instructions and its jump, unwind and exception tables, and its Data is
  /// its share of the outlined code that it calls.
  Measurement measure(llvm::StringRef Object) const;

private:
  struct Printed {
    std::string Name, ExceptionTable;
    uint64_t JumpTables = 0;
    /// A symbol for each call of an outlined function.
    std::vector<std::string> Outlined;
  };

  llvm::StringMap<Printed> BySymbol;
  llvm::StringMap<unsigned> OutlinedCalls;
};

} // namespace passport

#endif // PASSPORT_TUNING_OBJECTBYTES_H
