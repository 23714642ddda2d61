#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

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

std::string passport::countOf(uint64_t Count, StringRef Noun) {
  return (Twine(Count) + " " + Noun + (Count == 1 ? "" : "s")).str();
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

void passport::explain(StringRef Pass, const Twine &Fate, const Twine &Why) {
  errs()
      << ("passport: " + quote(Pass) + " is " + Fate + ": " + Why + "\n").str();
}

void passport::exitOnError(Error E) {
  // Other threads with the same error wait here, until the process is gone.
  [[maybe_unused]] static const bool First = [&]() -> bool {
    outs().flush();
    WithColor::error(errs(), "passport") << toString(std::move(E)) << '\n';
    sys::RunInterruptHandlers();
    std::_Exit(1);
  }();
  llvm_unreachable("the process has ended");
}
