#include "Porter/Write/ChangeSet.h"
#include "Support/Assert.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "clang/Format/Format.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

namespace tooling = clang::tooling;
using clang::format::FormatStyle;

std::string TextFile::getBytes() const {
  return IsCRLF ? absl::StrReplaceAll(Text, {{"\n", "\r\n"}}) : Text;
}

TextFile &ChangeSet::open(const Twine &Path) {
  auto [Entry, IsNew] = Files.try_emplace(resolvePath(Path));
  TextFile &File = Entry->second;
  if (!IsNew)
    return File;
  std::string Bytes;
  check(readFile(Path.str()).moveInto(Bytes));
  // With mixed line ends, each line is left as it is.
  size_t Lines = count(Bytes, '\n');
  bool IsCRLF = Lines && StringRef(Bytes).count("\r\n") == Lines;
  return File = {Entry->first,
                 IsCRLF ? absl::StrReplaceAll(Bytes, {{"\r\n", "\n"}}) : Bytes,
                 Bytes, IsCRLF};
}

bool ChangeSet::exists(const Twine &Path) const {
  return Files.count(resolvePath(Path)) || sys::fs::exists(Path);
}

void ChangeSet::create(const Twine &Path, std::string Text, bool IsCRLF) {
  std::string Name = resolvePath(Path);
  Files.try_emplace(Name,
                    TextFile{Name, std::move(Text), std::nullopt, IsCRLF});
}

void ChangeSet::check(Error E) {
  std::string Why = toString(std::move(E));
  if (Failure.empty())
    Failure = std::move(Why);
}

Error ChangeSet::getError() const {
  return Failure.empty() ? Error::success() : createStringError(Failure);
}

Expected<std::vector<TextFile>> ChangeSet::getChangedFiles() const {
  if (Error E = getError())
    return E;
  std::vector<TextFile> Changed;
  copy_if(make_second_range(Files), std::back_inserter(Changed),
          [](const TextFile &F) { return F.getBytes() != F.Original; });
  return Changed;
}

Overlay ChangeSet::getTexts() const {
  Overlay Texts;
  for (const auto &[Path, File] : Files)
    Texts[Path] = File.Text;
  return Texts;
}

static FormatStyle getStyle(const TextFile &File, ChangeSet &Changes) {
  FormatStyle Style = clang::format::getLLVMStyle();
  Changes.check(clang::format::getStyle("file", File.Path, "LLVM", File.Text,
                                        nullptr, /*AllowUnknownOptions=*/true)
                    .moveInto(Style));
  Style.FixNamespaceComments = false;
  Style.ReflowComments = FormatStyle::RCS_IndentOnly;
  return Style;
}

static size_t indentAt(StringRef Text, size_t Line) {
  return Text.substr(Line).take_while([](char C) { return C == ' '; }).size();
}

/// The lines from each change to the end of its statement or declarator.
static std::vector<Span> findStatements(const LexedText &Code,
                                        ArrayRef<Span> Changed) {
  auto IsEnd = [&](Span Token) {
    // A macro such as INITIALIZE_PASS has no semicolon.
    return is_contained({";", "{", "}"}, Code.textOf(Token)) ||
           (Code.textOf(Token) == ")" &&
            Code.Text.substr(Token.End).ltrim('\r').starts_with("\n"));
  };
  std::vector<Span> Found;
  for (Span S : Changed) {
    size_t Last = Code.tokenAt(S.End - (S.End != S.Begin));
    auto End = find_if(drop_begin(Code.Tokens, Last), IsEnd);
    Span Lines{startOfLine(Code.Text, S.Begin),
               End == Code.Tokens.end() ? Code.Text.size()
                                        : endOfLine(Code.Text, End->Begin)};
    if (!Found.empty() && Lines.Begin < Found.back().End)
      Found.back().End = std::max(Found.back().End, Lines.End);
    else
      Found.push_back(Lines);
  }
  return Found;
}

/// Moves all of \p Lines, so that the first has \p Indent spaces.
static std::string reindent(StringRef Lines, size_t Indent) {
  size_t Now = indentAt(Lines, 0);
  std::string Moved;
  for (size_t At = 0; At != Lines.size(); At = endOfLine(Lines, At)) {
    StringRef Line = Lines.slice(At, endOfLine(Lines, At));
    if (!Line.trim().empty() && !Line.starts_with("#"))
      Moved.append(Indent, ' ');
    Moved += Line.drop_front(std::min(Now, indentAt(Line, 0)));
  }
  return Moved;
}

static std::string formatChanges(const TextFile &File, const FormatStyle &Style,
                                 std::vector<Span> Changed) {
  StringRef Text = File.Text;
  LexedText Code(Text);
  // A word of a comment moves no code.
  erase_if(Changed, [&](Span S) {
    return S.Begin != S.End && Code.tokensIn(S).empty();
  });
  std::vector<tooling::Range> Ranges;
  Ranges.reserve(Changed.size());
  for (Span S : Changed)
    Ranges.emplace_back(S.Begin, S.End - S.Begin);
  std::vector<Span> Statements = findStatements(Code, Changed);
  // clang-format goes on to lines that it was not asked about, to align them.
  tooling::Replacements Wanted;
  for (const tooling::Replacement &R :
       clang::format::reformat(Style, Text, Ranges, File.Path))
    if (any_of(Statements, [&](Span S) {
          return S.contains(R.getOffset() + R.getLength());
        }))
      cantFail(Wanted.add(R));
  std::string Formatted = cantFail(tooling::applyAllReplacements(Text, Wanted));

  // The file may not be indented as its style says, and the lines around stay.
  Draft Indents(Formatted);
  for (Span S : Statements) {
    size_t Indent = indentAt(Text, S.Begin);
    size_t First = Wanted.getShiftedCodePosition(S.Begin + Indent);
    Span Lines{startOfLine(Formatted, First),
               endOfLine(Formatted, Wanted.getShiftedCodePosition(S.End - 1))};
    size_t Now = indentAt(Formatted, Lines.Begin);
    bool IsJoinedToLineAbove = First != Lines.Begin + Now;
    if (Indent && Indent != Now && !IsJoinedToLineAbove)
      Indents.replace(
          Lines,
          reindent(StringRef(Formatted).slice(Lines.Begin, Lines.End), Indent));
  }
  return Indents.str();
}

void ChangeSet::edit(const Twine &Path, const Draft &Edits) {
  TextFile &File = open(Path);
  PASSPORT_ASSERT(Edits.Text == File.Text && "the edits are of another text");
  if (Edits.Conflict)
    return check(fileError(
        File.Path,
        "two of the port's edits overlap at line " +
            Twine(1 + Edits.Text.take_front(*Edits.Conflict).count('\n')) +
            "; port this pass by hand"));
  std::vector<Span> Changed;
  File.Text = Edits.textOf({0, File.Text.size()}, &Changed);
  if (!Changed.empty())
    File.Text = formatChanges(File, getStyle(File, *this), std::move(Changed));
}

void ChangeSet::include(const Twine &Path, StringRef Header) {
  TextFile &File = open(Path);
  tooling::HeaderIncludes Includes(File.Path, File.Text,
                                   getStyle(File, *this).IncludeStyle);
  std::optional<tooling::Replacement> R = Includes.insert(
      Header, /*IsAngled=*/false, tooling::IncludeDirective::Include);
  bool IsAngledThere = !Includes.remove(Header, /*IsAngled=*/true).empty();
  if (R && !IsAngledThere)
    File.Text.insert(R->getOffset(), R->getReplacementText());
}
