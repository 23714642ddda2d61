#include "Porter/Read/LexedText.h"
#include "Support/Assert.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

size_t porter::startOfLine(StringRef Text, size_t At) {
  return Text.rfind('\n', At) + 1;
}

size_t porter::endOfLine(StringRef Text, size_t At) {
  return std::min(Text.find('\n', At), Text.size() - 1) + 1;
}

Span porter::wholeLines(StringRef Text, Span S) {
  Span Lines{startOfLine(Text, S.Begin), endOfLine(Text, S.End)};
  return Text.slice(Lines.Begin, S.Begin).trim().empty() &&
                 Text.slice(S.End, Lines.End).trim().empty()
             ? Lines
             : S;
}

Span porter::withComments(StringRef Text, Span S) {
  StringRef Rest = Text.slice(S.End, endOfLine(Text, S.End)).rtrim();
  if (Rest.ltrim().starts_with("//"))
    S.End += Rest.size();
  size_t Start = startOfLine(Text, S.Begin);
  if (!Text.slice(Start, S.Begin).trim().empty())
    return S;
  while (Start) {
    Start = startOfLine(Text, Start - 1);
    if (!Text.substr(Start).ltrim(" \t").starts_with("//"))
      break;
    S.Begin = Text.find('/', Start);
  }
  return S;
}

LexedText::LexedText(StringRef Text) : Text(Text) {
  PASSPORT_ASSERT(!*Text.end() && "the lexer stops only at a null character");
  LangOptions Options;
  std::vector<std::string> Implied;
  LangOptions::setLangDefaults(Options, Language::CXX, {}, Implied);
  Lexer Raw({}, Options, Text.begin(), Text.begin(), Text.end());
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    size_t End = Raw.getCurrentBufferOffset();
    Tokens.push_back({End - T.getLength(), End});
  }
}

size_t LexedText::tokenAt(size_t At) const {
  return llvm::partition_point(Tokens, [&](Span T) { return T.Begin < At; }) -
         Tokens.begin();
}

bool LexedText::hasToken(Span Part, StringRef Word) const {
  return llvm::any_of(tokensIn(Part),
                      [&](size_t I) { return token(I) == Word; });
}

std::vector<size_t> LexedText::find(ArrayRef<StringRef> Words) const {
  std::vector<size_t> Found;
  for (size_t I : llvm::seq(Tokens.size()))
    if (llvm::all_of(llvm::seq(Words.size()),
                     [&](size_t J) { return token(I + J) == Words[J]; }))
      Found.push_back(I);
  return Found;
}

size_t LexedText::findClose(size_t Open) const {
  StringRef Close = token(Open) == "(" ? ")" : "}";
  int Depth = 0;
  for (size_t I = Open; I < Tokens.size(); ++I) {
    Depth += (token(I) == token(Open)) - (token(I) == Close);
    if (!Depth)
      return I;
  }
  return Tokens.size() - 1;
}

size_t LexedText::findEndOfHead(size_t From) const {
  while (From < Tokens.size() && token(From) != ";" && token(From) != "{")
    ++From;
  return From;
}
