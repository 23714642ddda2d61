#include "Porter/Renames.h"
#include "Support/Files.h"
#include "absl/strings/substitute.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static bool meansLegacy(const Source &S, const LegacyPass &P, size_t Token) {
  StringRef Before = S.token(Token - 1), After = S.token(Token + 1);
  if (After == "::") {
    StringRef Member = S.token(Token + 2);
    return Member == "ID" || Member == P.getName() || isDescription(Member);
  }
  if (Before == "new")
    return true;
  size_t At = S.Tokens[Token].Begin;
  for (const CXXConstructorDecl *Ctor : P.Class->ctors())
    for (const FunctionDecl *Each : Ctor->redecls())
      if (!Each->isImplicit() && After == "(" && S.spanOf(*Each).contains(At))
        return true;
  bool IsInside = S.spanOf(*P.Class).contains(At) ||
                  llvm::any_of(S.Functions, [&](const FunctionDecl *F) {
                    return P.owns(*F) && S.spanOf(*F).contains(At);
                  });
  return !IsInside && After != "*" && After != "&" &&
         !llvm::is_contained({"class", "struct", "friend"}, Before);
}

void porter::renameClass(const Source &S, const LegacyPass &P, StringRef Impl,
                         StringRef Legacy, Edits &E) {
  llvm::DenseSet<size_t> Uses;
  for (const auto &[Class, At] : S.ClassUses)
    if (Class == P.Class->getCanonicalDecl())
      Uses.insert(At);
  for (const CXXConstructorDecl *Ctor : P.Class->ctors())
    for (const FunctionDecl *Each : Ctor->redecls())
      Uses.insert(S.spanOf(Each->getLocation()).Begin);

  for (auto [I, Token] : llvm::enumerate(S.Tokens)) {
    if (S.token(I) != P.getName())
      continue;
    // The syntax tree has neither skipped code, nor names that a macro pastes.
    bool IsUnseen = S.token(I - 2).starts_with("INITIALIZE_PASS") ||
                    llvm::any_of(S.Skipped, [At = Token.Begin](Span Left) {
                      return Left.contains(At);
                    });
    if (Uses.contains(Token.Begin) || IsUnseen)
      E.replace(Token,
                (Impl.empty() || meansLegacy(S, P, I) ? Legacy : Impl).str());
  }
}

static void renameWord(const Source &S, StringRef Old, StringRef New,
                       Edits &E) {
  for (Span Token : S.Tokens)
    if (S.textOf(Token) == Old)
      E.replace(Token, New.str());
}

/// Notes the headers that declare \p F, and returns whether there are any.
static bool findDeclarers(const Source &S, const FunctionDecl &F,
                          Rendering &Out) {
  size_t Before = Out.Declarers.size();
  for (const FunctionDecl *Each : F.redecls())
    if (!S.has(*Each)) {
      SmallString<128> Path(S.fileOf(*Each));
      S.SM.getFileManager().makeAbsolutePath(Path);
      Out.Declarers.push_back(resolvePath(Path));
    }
  return Out.Declarers.size() != Before;
}

std::string porter::renameFunctions(const Source &S, const LegacyPass &P,
                                    StringRef Legacy, bool InTree,
                                    Rendering &Out) {
  std::string Initializer = ("initialize" + P.getName() + "Pass").str();
  std::string Creator;
  for (const FunctionDecl *F : S.Functions) {
    StringRef Old = nameOf(F);
    bool Creates =
        InTree && Old.starts_with("create") && !Old.contains("Legacy") &&
        !isa<CXXMethodDecl>(F) &&
        anyIn<CXXNewExpr>(F->getBody(), [&](const CXXNewExpr &New) {
          return New.getAllocatedType()->getAsCXXRecordDecl() == P.Class;
        });
    if (!Creates && Old != Initializer)
      continue;
    StringRef Stem = Old;
    Stem.consume_back("Pass");
    std::string New = Creates ? (Stem + "LegacyPass").str()
                              : ("initialize" + Legacy + "Pass").str();
    if (New == Old)
      continue;
    renameWord(S, Old, New, Out.Changes);
    if (Creates)
      Creator = New;
    bool IsShared = findDeclarers(S, *F, Out);
    if (InTree) {
      Out.Renames[Old.str()] = New;
    } else if (IsShared) {
      // Its callers cannot be seen, so the old name stays.
      const Decl *Outermost = P.Class;
      while (!Outermost->getLexicalDeclContext()->isTranslationUnit())
        Outermost = cast<Decl>(Outermost->getLexicalDeclContext());
      Out.Changes.insert(withComments(S.Text, S.spanOf(*Outermost)).Begin,
                         "namespace llvm {\nvoid " + New +
                             "(PassRegistry &);\n} // namespace llvm\n\n");
      Out.Changes.insert(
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

std::vector<const CallExpr *> porter::findRegistrations(const Source &S,
                                                        const LegacyPass &P) {
  std::vector<const CallExpr *> Found;
  for (const FunctionDecl *F : S.Functions)
    forEach<CallExpr>(F->getBody(), [&](const CallExpr &Call) {
      if (nameOf(Call.getDirectCallee()) == "addLegacyPass" &&
          classArgument(Call) == P.Class)
        Found.push_back(&Call);
    });
  return Found;
}
