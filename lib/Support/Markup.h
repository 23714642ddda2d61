#ifndef PASSPORT_SUPPORT_MARKUP_H
#define PASSPORT_SUPPORT_MARKUP_H

#include "Support/JSON.h"
#include "llvm/ADT/StringExtras.h"

namespace passport {

/// \p Name as it may stand in SVG or HTML, whatever bytes it holds.
inline std::string escapeMarkup(llvm::StringRef Name) {
  std::string Text = toJSONText(Name), HTML;
  std::replace_if(
      Text.begin(), Text.end(),
      [](unsigned char C) { return C < ' ' || C == 0x7F; }, '?');
  llvm::raw_string_ostream OS(HTML);
  llvm::printHTMLEscaped(Text, OS);
  return HTML;
}

} // namespace passport

#endif // PASSPORT_SUPPORT_MARKUP_H
