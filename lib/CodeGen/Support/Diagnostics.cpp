#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/JSON.h"

using namespace llvm;

std::string passport::quote(StringRef Text) {
  std::string Quoted = "'";
  for (char C : Text)
    if (isASCII(C) && !isPrint(C))
      Quoted += "\\" + toHex(StringRef(&C, 1));
    else
      Quoted += C;
  return Quoted + "'";
}

std::string passport::toJSONText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}

std::string passport::suggest(StringRef Name, ArrayRef<std::string> Known) {
  const auto *Nearest = min_element(Known, [&](StringRef A, StringRef B) {
    return Name.edit_distance_insensitive(A) <
           Name.edit_distance_insensitive(B);
  });
  if (Known.empty() || Name.edit_distance_insensitive(*Nearest) >
                           std::max<size_t>(2, Name.size() / 2))
    return "";
  return "; did you mean " + quote(*Nearest) + "?";
}
