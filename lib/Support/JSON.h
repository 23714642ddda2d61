#ifndef PASSPORT_SUPPORT_JSON_H
#define PASSPORT_SUPPORT_JSON_H

#include "llvm/Support/JSON.h"

namespace passport {

/// LLVM's parser, with a limit on how deep it recurses.
llvm::Expected<llvm::json::Value> parseJSON(llvm::StringRef Text);

/// \p Text as valid UTF-8, which JSON needs and LLVM's names need not be.
std::string toJSONText(llvm::StringRef Text);

} // namespace passport

#endif // PASSPORT_SUPPORT_JSON_H
