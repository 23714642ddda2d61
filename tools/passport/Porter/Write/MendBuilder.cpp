// A builder that people wrote is known by its tokens. A hook of it stays if it
// says what the TargetPassConfig's does, however it spells the target and
// wherever it has braces.

#include "Porter/Write/Builder.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// What the block at the token \p Open says.
static std::vector<StringRef> readSense(const LexedText &Code, size_t Open) {
  constexpr StringRef Spelling[] = {"(", ")", ".",  "->",  "&",
                                    "*", ",", "TM", "PMW", "this"};
  std::vector<StringRef> Words;
  std::set<size_t> Needless;
  for (size_t I : llvm::seq(Open + 1, Code.findClose(Open))) {
    StringRef Word = Code.token(I);
    if (Word == "{" &&
        llvm::count_if(llvm::seq(I, Code.findClose(I)), [&](size_t Inner) {
          return Code.token(Inner) == ";";
        }) == 1)
      Needless.insert({I, Code.findClose(I)});
    if (!Needless.count(I) && !llvm::is_contained(Spelling, Word))
      Words.push_back(Word);
  }
  return Words;
}

namespace {
struct Mender {
  /// The token of the name in the definition of that method, or 0.
  size_t findDefinition(StringRef Name) const;
  void mend(const Hook &Wanted);
  void share(const ValueDecl &Private, Draft &Own);

  const Source &S;
  ChangeSet &Changes;
  LexedText Code;
  /// The token of the class's name, and the one that ends its body.
  size_t Class = Code.find({"CodeGenPassBuilder", "<"}).front() + 2;
  size_t Close = Code.findClose(Code.findEndOfHead(Class));
  Draft E{Code.Text};
  std::vector<const Hook *> Written{};
};
} // namespace

size_t Mender::findDefinition(StringRef Name) const {
  for (size_t I : Code.find({Name, "("})) {
    StringRef After = Code.token(Code.findClose(I + 1) + 1);
    bool IsOwn = Code.token(I - 1) == "::"
                     ? Code.token(I - 2) == Code.token(Class)
                     : Class < I && I < Close;
    if (IsOwn && (After == "const" || After == ":") &&
        Code.token(Code.findEndOfHead(I)) == "{")
      return I;
  }
  return 0;
}

void Mender::mend(const Hook &Wanted) {
  StringRef Name = Wanted.Name.empty() ? Code.token(Class) : Wanted.Name;
  size_t At = findDefinition(Name);
  std::string Block = Wanted.getBlock();
  if (At ? readSense(Code, Code.findEndOfHead(At)) ==
               readSense(LexedText(Block), 0)
         : Wanted.Name.empty() && Wanted.Body.empty())
    return;
  // People may have done by hand what the porter cannot.
  bool IsOfPeople =
      !At ||
      !Code.textOf({Code.Tokens[At].Begin,
                    Code.Tokens[Code.findClose(Code.findEndOfHead(At))].End})
           .contains(GapMark);
  if ((IsOfPeople && !Wanted.Lack.empty()) || (!At && Wanted.Name.empty())) {
    Changes.Notes.push_back(
        "the builder's " + Name.str() + " is left as it was, as " +
        (Wanted.Lack.empty() ? "it is defined elsewhere" : Wanted.Lack) +
        "; 'passport audit' says whether it lacks a pass");
    return;
  }
  Written.push_back(&Wanted);
  if (At) {
    size_t Open = Code.findEndOfHead(At);
    if (!Wanted.Name.empty() &&
        !Code.hasToken({Code.Tokens[At].Begin, Code.Tokens[Open].Begin}, "PMW"))
      E.replace(
          {Code.Tokens[At + 1].End, Code.Tokens[Code.findClose(At + 1)].Begin},
          Wanted.Parameters);
    return E.replace(
        {Code.Tokens[Open].Begin, Code.Tokens[Code.findClose(Open)].End},
        Block);
  }
  E.insert(Code.Tokens[Close].Begin, Wanted.declare() + ";\n");
  size_t End = Close;
  for (size_t I : Code.find({Code.token(Class), "::"}))
    if (Code.token(Code.findEndOfHead(I)) == "{")
      End = std::max(End, Code.findClose(Code.findEndOfHead(I)));
  E.insert(endOfLine(Code.Text, Code.Tokens[End].End),
           "\n" + Wanted.declare(Code.token(Class).str() + "::") + " " + Block +
               "\n");
}

/// Lets the builder's file name an option or a function of the other.
void Mender::share(const ValueDecl &Private, Draft &Own) {
  size_t Begin = S.tokenAt(S.spanOf(Private.getSourceRange()).Begin);
  const auto *F = dyn_cast<FunctionDecl>(&Private);
  if (S.token(Begin) == "static")
    Own.replace({S.Tokens[Begin].Begin, S.Tokens[Begin + 1].Begin}, "");
  Begin += S.token(Begin) == "static";
  size_t End = S.spanOf(F ? F->getFunctionTypeLoc().getRParenLoc()
                          : Private.getLocation())
                   .End;
  std::vector<size_t> Using = Code.find({"using", "namespace", "llvm", ";"});
  if (!Using.empty())
    E.insert(endOfLine(Code.Text, Code.Tokens[Using.front()].End),
             (F ? "\n" : "\nextern ") +
                 S.textOf({S.Tokens[Begin].Begin, End}).str() + ";\n");
}

std::vector<std::string> porter::mendBuilder(const Source &S,
                                             const Builder &Made,
                                             StringRef Path,
                                             ChangeSet &Changes) {
  std::string Text = Changes.open(Path).Text;
  Mender M{S, Changes, LexedText(Text)};
  M.mend(Made.Constructor);
  for (const Hook &Each : Made.Hooks)
    M.mend(Each);

  std::vector<std::string> Names;
  llvm::SetVector<const ValueDecl *> Shared;
  for (const Hook *Each : M.Written) {
    Names.push_back(Each->Name.empty() ? "the constructor" : Each->Name);
    LexedText Body(Each->Body);
    for (const Decl *D : S.TopLevel)
      if (isa<VarDecl, FunctionDecl>(D) && !isa<CXXMethodDecl>(D) &&
          !Body.find(nameOf(D)).empty() && M.Code.find(nameOf(D)).empty())
        Shared.insert(cast<ValueDecl>(D));
  }
  Draft Own(S.Text);
  for (const ValueDecl *Private : Shared)
    M.share(*Private, Own);
  if (Path != S.Path)
    Changes.edit(S.Path, Own);
  Changes.edit(Path, M.E);
  if (!Names.empty())
    includeForBuilder(S, Made.Headers, Path, Changes);
  return Names;
}
