// How a tuning file spells numbers and policies.

#ifndef PASSPORT_TUNING_POLICYTEXT_H
#define PASSPORT_TUNING_POLICYTEXT_H

#include "passport/Model.h"
#include <charconv>
#include <cmath>

namespace passport {

/// The shortest text that reads back as the same number, in any locale.
template <typename T> std::string toText(T Number) {
  char Text[32];
  return {Text, std::to_chars(Text, std::end(Text), Number).ptr};
}

template <typename T> bool fromText(llvm::StringRef Text, T &Number) {
  auto [End, EC] = std::from_chars(Text.begin(), Text.end(), Number);
  return EC == std::errc() && End == Text.end() && std::isfinite(Number);
}

template <typename T> bool fromHexText(llvm::StringRef Text, T &Number) {
  auto [End, EC] = std::from_chars(Text.begin(), Text.end(), Number, 16);
  return EC == std::errc() && End == Text.end();
}

/// The words of one policy, each after a space.
std::string describePolicy(const Model &M, unsigned Index);

llvm::Expected<Model> parsePolicy(llvm::ArrayRef<llvm::StringRef> Words);

/// Fails unless the words are those that \p Label is the hash of.
llvm::Expected<Model> parsePolicy(llvm::StringRef Label,
                                  llvm::ArrayRef<llvm::StringRef> Words);

} // namespace passport

#endif // PASSPORT_TUNING_POLICYTEXT_H
