#include "Porter/HeaderClass.h"
#include "Support/Files.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Format/Format.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

bool porter::hasIdentifier(const std::string &Text, StringRef Name) {
  LangOptions Language = format::getFormattingLangOpts();
  Lexer Raw({}, Language, Text.data(), Text.data(), Text.data() + Text.size());
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);)
    if (T.is(tok::raw_identifier) && T.getRawIdentifier() == Name)
      return true;
  return false;
}

/// Before the first declaration that names the class, outside any namespace.
static size_t findDestination(const Source &S, StringRef Name) {
  const Decl *First = *llvm::find_if(S.TopLevel, [&](const Decl *D) {
    return D == S.TopLevel.back() || S.hasToken(S.spanOf(*D), Name);
  });
  while (!First->getLexicalDeclContext()->isTranslationUnit())
    First = cast<Decl>(First->getLexicalDeclContext());
  return startOfLine(S.Text, withComments(S.Text, S.spanOf(*First)).Begin);
}

std::optional<HeaderClass> HeaderClass::move(const Source &S,
                                             const LegacyPass &P) {
  SourceLocation Begin = P.Class->getBeginLoc();
  if (S.has(*P.Class) || Begin.isMacroID() || !isLLVM(P.Class, P.getName()))
    return std::nullopt;
  SmallString<128> Path(S.SM.getFilename(Begin));
  S.SM.getFileManager().makeAbsolutePath(Path);
  std::optional<TextFile> Header =
      llvm::expectedToOptional(TextFile::read(Path));
  if (!Header)
    return std::nullopt;

  // By lines, as the compiler's offsets count a CRLF twice.
  std::string Old = Header->Text;
  auto StartOf = [&](unsigned Line) {
    size_t At = 0;
    while (--Line)
      At = endOfLine(Old, At);
    return At;
  };
  Span Class{StartOf(S.SM.getSpellingLineNumber(Begin)),
             StartOf(S.SM.getSpellingLineNumber(P.Class->getEndLoc()) + 1) - 1};
  Class = wholeLines(Old, withComments(Old, Class));
  Header->Text.erase(Class.Begin, Class.End - Class.Begin);
  if (hasIdentifier(Header->Text, P.getName()))
    return std::nullopt;

  std::string Text = S.Text.str();
  Text.insert(findDestination(S, P.getName()),
              "namespace llvm {\n" +
                  Old.substr(Class.Begin, Class.End - Class.Begin) +
                  "} // namespace llvm\n\n");
  return HeaderClass{P.getName().str(), std::move(*Header), std::move(Text)};
}
