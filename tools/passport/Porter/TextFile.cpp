#include "Porter/TextFile.h"
#include "Diff/TextDiff.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "clang/Format/Format.h"
#include "clang/Tooling/Inclusions/HeaderIncludes.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
namespace tooling = clang::tooling;

Expected<TextFile> TextFile::read(StringRef Path) {
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  // With mixed line ends, each line is left as it is.
  size_t Lines = count(*Bytes, '\n');
  bool IsCRLF = Lines && StringRef(*Bytes).count("\r\n") == Lines;
  return TextFile{resolvePath(Path),
                  IsCRLF ? absl::StrReplaceAll(*Bytes, {{"\r\n", "\n"}})
                         : *Bytes,
                  *Bytes, IsCRLF};
}

std::string TextFile::getBytes() const {
  return IsCRLF ? absl::StrReplaceAll(Text, {{"\n", "\r\n"}}) : Text;
}

static Expected<clang::format::FormatStyle> getStyle(const TextFile &File) {
  return clang::format::getStyle("file", File.Path, "LLVM", File.Text, nullptr,
                                 /*AllowUnknownOptions=*/true);
}

static size_t indentAt(StringRef Text, size_t Line) {
  return Text.substr(Line).take_while([](char C) { return C == ' '; }).size();
}

/// The lines from each change to the end of its statement or declarator.
static std::vector<Span> findStatements(StringRef Text,
                                        ArrayRef<Span> Changed) {
  std::vector<Span> Found;
  for (Span S : Changed) {
    size_t Last = S.End - (S.End != S.Begin);
    size_t End = std::min(Text.find_first_of(";{})", Last), Text.size() - 1);
    // A macro such as INITIALIZE_PASS has no semicolon.
    while (Text[End] == ')' && End + 1 != Text.size() &&
           !Text.substr(End + 1).ltrim('\r').starts_with("\n"))
      End = std::min(Text.find_first_of(";{})", End + 1), Text.size() - 1);
    Span Lines{startOfLine(Text, S.Begin), endOfLine(Text, End)};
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

Error TextFile::applyAndFormat(const Edits &E) {
  if (std::optional<size_t> At = E.findOverlap())
    return fileError(
        Path, "two of the port's edits overlap at line " +
                  Twine(1 + StringRef(Text).take_front(*At).count('\n')) +
                  "; port this pass by hand");
  std::vector<Span> Changed;
  Text = E.apply({0, Text.size()}, &Changed);
  if (Changed.empty())
    return Error::success();
  Expected<clang::format::FormatStyle> Style = getStyle(*this);
  if (!Style)
    return Style.takeError();
  Style->FixNamespaceComments = false;
  Style->ReflowComments = clang::format::FormatStyle::RCS_IndentOnly;

  std::vector<tooling::Range> Ranges;
  Ranges.reserve(Changed.size());
  for (Span S : Changed)
    Ranges.emplace_back(S.Begin, S.End - S.Begin);
  std::vector<Span> Statements = findStatements(Text, Changed);
  // clang-format goes on to lines that it was not asked about, to align them.
  tooling::Replacements Wanted;
  for (const tooling::Replacement &R :
       clang::format::reformat(*Style, Text, Ranges, Path))
    if (any_of(Statements, [&](Span S) {
          return S.contains(R.getOffset() + R.getLength());
        }))
      cantFail(Wanted.add(R));
  Expected<std::string> Formatted = tooling::applyAllReplacements(Text, Wanted);
  if (!Formatted)
    return Formatted.takeError();

  // The file may not be indented as its style says, and the lines around stay.
  Edits Indents(*Formatted);
  for (Span S : Statements) {
    size_t Indent = indentAt(Text, S.Begin);
    size_t First = Wanted.getShiftedCodePosition(S.Begin + Indent);
    Span Lines{startOfLine(*Formatted, First),
               endOfLine(*Formatted, Wanted.getShiftedCodePosition(S.End - 1))};
    size_t Now = indentAt(*Formatted, Lines.Begin);
    bool IsJoinedToLineAbove = First != Lines.Begin + Now;
    if (Indent && Indent != Now && !IsJoinedToLineAbove)
      Indents.replace(
          Lines, reindent(StringRef(*Formatted).slice(Lines.Begin, Lines.End),
                          Indent));
  }
  Text = Indents.apply({0, Formatted->size()});
  return Error::success();
}

Error TextFile::include(StringRef Header) {
  Expected<clang::format::FormatStyle> Style = getStyle(*this);
  if (!Style)
    return Style.takeError();
  if (StringRef(Text).contains(("<" + Header + ">").str()))
    return Error::success();
  if (std::optional<tooling::Replacement> R =
          tooling::HeaderIncludes(Path, Text, Style->IncludeStyle)
              .insert(Header, /*IsAngled=*/false,
                      tooling::IncludeDirective::Include))
    Text.insert(R->getOffset(), R->getReplacementText());
  return Error::success();
}

Expected<std::string> porter::makePatch(ArrayRef<TextFile> Files,
                                        StringRef Base) {
  std::string Patch;
  for (const TextFile &File : Files) {
    std::string Name =
        StringRef(File.Path).drop_front(Base.size()).ltrim('/').str();
    // A tab is how a patch says where a name with spaces ends.
    if (is_contained(Name, ' '))
      Name += '\t';
    Expected<std::string> Diff = tool::diffWhole(
        File.Original ? "a/" + Name : "/dev/null", File.Original.value_or(""),
        "b/" + Name, File.getBytes(), /*Context=*/3);
    if (!Diff)
      return Diff.takeError();
    Patch += *Diff;
  }
  return Patch;
}

bool porter::isUnder(StringRef Path, StringRef Folder) {
  return Path.consume_front(Folder.rtrim('/')) && Path.starts_with('/');
}
