// A class in a header can be ported once no other file needs it there.

#include "Porter/Tree/Tree.h"
#include "clang/Basic/SourceManager.h"
#include "llvm/ADT/SetVector.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;
using clang::CXXRecordDecl;

/// Before the first declaration that names one, outside any namespace.
static size_t findDestination(const Source &S, ArrayRef<std::string> Names) {
  const clang::Decl *First = *find_if(S.TopLevel, [&](const clang::Decl *D) {
    return D == S.TopLevel.back() || any_of(Names, [&](StringRef Name) {
             return S.hasToken(S.spanOf(*D), Name);
           });
  });
  return startOfLine(S.Text,
                     withComments(S.Text, S.spanOf(*outermost(First))).Begin);
}

/// \p Class, after those of its bases that are passes of the same header.
static void addWithBases(const Source &S, const CXXRecordDecl *Class,
                         SetVector<const CXXRecordDecl *> &Classes) {
  for (const clang::CXXBaseSpecifier &B : Class->bases())
    if (const CXXRecordDecl *Base = B.getType()->getAsCXXRecordDecl();
        isKindOf(Base, "Pass") && S.fileOf(*Base) == S.fileOf(*Class))
      addWithBases(S, Base, Classes);
  Classes.insert(Class);
}

/// Has \p Code call \p Creator in place of each `new Name()`. Returns whether
/// that leaves no mention of the class.
static bool callCreator(const LexedText &Code, StringRef Name,
                        StringRef Creator, Draft &E) {
  std::vector<size_t> Uses = Code.find({"new", Name, "(", ")"});
  for (size_t I : Uses)
    E.replace({Code.Tokens[I].Begin, Code.Tokens[I + 1].End}, Creator);
  return Uses.size() == Code.find(Name).size();
}

bool Tree::isHeaderOf(const Source &S, const clang::Decl &D,
                      StringRef Path) const {
  StringRef Bytes = S.SM.getBufferData(S.SM.getFileID(D.getBeginLoc()));
  const TextFile &File = Changes->open(Path);
  return File.Original == Bytes || File.Text == Bytes;
}

bool Tree::moveClasses(const Source &S, ArrayRef<LegacyPass> Passes) {
  SetVector<const CXXRecordDecl *> Classes;
  for (const LegacyPass &P : Passes)
    addWithBases(S, P.Class, Classes);
  clang::FileID File = S.SM.getFileID(Classes.front()->getBeginLoc());
  std::vector<std::string> Names;
  for (const CXXRecordDecl *Class : Classes) {
    if (S.SM.getFileID(Class->getBeginLoc()) != File ||
        Class->getBeginLoc().isMacroID() || !isLLVM(Class, Class->getName()))
      return false;
    Names.emplace_back(Class->getName());
  }

  ChangeSet Edited = *Changes;
  StringRef Bytes = S.SM.getBufferData(File);
  std::string Own;
  std::map<StringRef, std::string> Creators;
  for (const auto &[Path, IsOwn] : search(Names)) {
    const TextFile &Other = Edited.open(Path);
    if (IsOwn && Own.empty() && isHeaderOf(S, *Classes.front(), Path))
      Own = Path;
    // A subtarget's feature may be named after the pass that serves it.
    bool IsTable = StringRef(Path).ends_with(".td") ||
                   StringRef(Other.Text).contains("TableGen'erated file");
    if (Path == Own || Path == SourcePath || IsTable)
      continue;
    LexedText Code(Other.Text);
    Draft Calls(Code.Text);
    for (StringRef Name : Names) {
      if (Code.find(Name).empty())
        continue;
      Creators[Name] = "create" + (Name.starts_with(Prefix) ? "" : Prefix) +
                       stemOf(Name) + "Pass";
      if (!IsOwn || Target.empty() || S.knows(Creators[Name]) ||
          !callCreator(Code, Name, Creators[Name], Calls))
        return false;
    }
    Edited.edit(Path, Calls);
  }
  if (Own.empty())
    return false;

  // By tokens, as the compiler's offsets count a CRLF twice.
  LexedText AsRead(Bytes), Code(Edited.open(Own).Text);
  Draft Left(Code.Text);
  std::string Moved, Definitions;
  for (const CXXRecordDecl *Class : Classes) {
    Span Text = S.spanOf(Class->getSourceRange());
    Text = {Code.Tokens[AsRead.tokenAt(Text.Begin)].Begin,
            Code.Tokens[AsRead.tokenAt(Text.End)].End};
    Text = wholeLines(Code.Text, withComments(Code.Text, Text));
    Moved += (Moved.empty() ? "" : "\n") + Code.textOf(Text).str();
    std::string Type =
        isKindOf(Class, "FunctionPass") ? "FunctionPass *" : "Pass *";
    auto Creator = Creators.find(Class->getName());
    if (Creator == Creators.end()) {
      Left.replace(Text, "");
      continue;
    }
    Left.replace(Text, Type + Creator->second + "();\n");
    Definitions += "\n" + S.Prefix + Type + "llvm::" + Creator->second +
                   "() { return new " + Class->getNameAsString() + "(); }\n";
  }
  std::string Rest = Left.str();
  if (any_of(Names, [&](StringRef Name) {
        return !LexedText(Rest).find(Name).empty();
      }))
    return false;

  Edited.open(Own).Text = Rest;
  Draft End(S.Text);
  End.insert(S.Text.size(), Definitions);
  Edited.edit(SourcePath, End);
  Edited.open(SourcePath)
      .Text.insert(findDestination(S, Names),
                   "namespace llvm {\n" + Moved + "} // namespace llvm\n\n");
  *Changes = std::move(Edited);
  Vacated = Own;
  VacatedAsRead = S.pathOf(*Classes.front());
  return true;
}
