// One class becomes several, and each mention of it goes to one of them.

#include "Porter/Write/Parts.h"
#include "absl/strings/substitute.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// Whether the name at \p Token is what a `using` or a `typedef` stands for.
static bool isAliased(const Source &S, size_t Token) {
  return S.token(Token - 1) == "typedef" ||
         (S.token(Token - 3) == "using" && S.token(Token + 1) == ";");
}

static bool meansLegacy(const Source &S, const LegacyPass &P, size_t Token) {
  size_t Start = Token;
  while (S.token(Start - 1) == "::")
    Start -= 2;
  StringRef Before = S.token(Start - 1), After = S.token(Token + 1);
  if (After == "::") {
    StringRef Member = S.token(Token + 2);
    return Member == "ID" || Member == P.getName() || isDescription(Member);
  }
  if (Before == "new")
    return true;
  size_t At = S.Tokens[Token].Begin;
  for (const CXXConstructorDecl *Ctor : P.Class->ctors())
    for (const FunctionDecl *Each : Ctor->redecls())
      if (!Each->isImplicit() && !Each->isDeleted() && After == "(" &&
          S.spanOf(*Each).contains(At))
        return true;
  if (isAliased(S, Token))
    return false;
  bool IsInside = P.findMethodAt(S, At) || S.spanOf(*P.Class).contains(At);
  return !IsInside && After != "*" && After != "&" &&
         !llvm::is_contained({"class", "struct", "friend"}, Before);
}

void porter::renameClass(const LegacyPass &P, StringRef Impl, StringRef Legacy,
                         Rendering &Out) {
  const Source &S = Out.S;
  for (size_t I : S.find(P.getName())) {
    Span Token = S.Tokens[I];
    // The syntax tree has neither skipped code, nor names that a macro pastes.
    bool IsUnseen = S.token(I - 2).starts_with("INITIALIZE_PASS") ||
                    llvm::any_of(S.Skipped, [&](Span Left) {
                      return Left.contains(Token.Begin);
                    });
    StringRef New = Impl.empty() || meansLegacy(S, P, I) ? Legacy : Impl;
    if (New != P.getName() &&
        (IsUnseen ||
         S.ClassUses.count({P.Class->getCanonicalDecl(), Token.Begin})))
      Out.Edits.replace(Token, New);
    // An alias is for the algorithm's sake, and may name the pass too.
    if (isAliased(S, I))
      for (size_t Use :
           S.find({S.token(S.token(I - 1) == "typedef" ? I + 1 : I - 2), "::"}))
        if (meansLegacy(S, P, Use))
          Out.Edits.replace(S.Tokens[Use], Legacy);
  }
}

std::string porter::renameFunctions(const LegacyPass &P, StringRef Legacy,
                                    Rendering &Out) {
  const Source &S = Out.S;
  std::string Initializer = ("initialize" + P.getName() + "Pass").str();
  std::string Creator;
  for (const FunctionDecl *F : S.Functions) {
    StringRef Old = nameOf(F);
    bool Creates = Out.InTree && Old.starts_with("create") &&
                   !Old.contains("Legacy") && P.isMadeBy(*F);
    // An allocator's is an entry of a registry, and keeps its name.
    Creates &= llvm::none_of(S.TopLevel, [&](const Decl *D) {
      const auto *Entry = dyn_cast<VarDecl>(D);
      return Entry &&
             anyIn<DeclRefExpr>(Entry->getInit(), [&](const DeclRefExpr &Use) {
               return nameOf(Use.getDecl()) == Old;
             });
    });
    if (!Creates && Old != Initializer)
      continue;
    StringRef Stem = Old;
    Stem.consume_back("Pass");
    std::string New = Creates ? (Stem + "LegacyPass").str()
                              : ("initialize" + Legacy + "Pass").str();
    if (New == Old)
      continue;
    for (size_t I : S.find(Old))
      Out.Edits.replace(S.Tokens[I], New);
    if (Creates)
      Creator = New;
    bool IsShared = false;
    for (const FunctionDecl *Each : F->redecls())
      if (!S.has(*Each)) {
        IsShared = true;
        Out.Declarers.insert(S.pathOf(*Each));
      }
    if (Out.InTree) {
      Out.Renames[Old.str()] = New;
    } else if (IsShared) {
      // Its callers cannot be seen, so the old name stays.
      Out.Edits.insert(
          withComments(S.Text, S.spanOf(*outermost(P.Class))).Begin,
          "namespace llvm {\nvoid " + New +
              "(PassRegistry &);\n} // namespace llvm\n\n");
      Out.Edits.insert(
          endOfLine(S.Text, S.spanOf(*F).End),
          absl::Substitute(
              "\nvoid llvm::$0(PassRegistry &Registry) {\n$1(Registry);\n}\n",
              Old.str(), New));
    } else {
      Out.Notes.push_back(Old.str() + " is now " + New);
    }
  }
  return Creator;
}
