// What a result must record, for someone else to get it again.

#ifndef PASSPORT_RUN_PROVENANCE_H
#define PASSPORT_RUN_PROVENANCE_H

#include "llvm/Support/JSON.h"

namespace passport {

/// The processor, its cores, and the system; but not the machine's name.
llvm::json::Object describeMachine();

/// Passport's and LLVM's.
llvm::json::Object describeVersions();

/// As sha256sum prints it.
std::string hashBytes(llvm::StringRef Bytes);

} // namespace passport

#endif // PASSPORT_RUN_PROVENANCE_H
