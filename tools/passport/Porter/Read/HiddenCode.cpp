#include "Porter/Read/HiddenCode.h"
#include "llvm/ADT/SmallPtrSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// Whether the word is one by which a pass talks to the legacy manager.
static bool isOfManager(StringRef Word) {
  return llvm::any_of(
             std::array{"getAnalysis", "addRequired", "addPreserved", "addUsed",
                        "setPreserves", "mustPreserve"},
             [&](const char *Start) { return Word.starts_with(Start); }) ||
         Word == "skipFunction" || Word == "skipModule";
}

/// Whether, within the class, that token means the legacy pass.
static bool isOfLegacyPass(const Source &S, const LegacyPass &P, size_t Token) {
  StringRef Word = S.token(Token), Before = S.token(Token - 1);
  if (Word == "this")
    return !llvm::is_contained({"->", "]"}, S.token(Token + 1)) &&
           Before != "[";
  bool IsOwnName =
      !llvm::is_contained({".", "->"}, Before) || S.token(Token - 2) == "this";
  return IsOwnName &&
         (isDescription(Word) || Word == nameOf(P.Run) ||
          llvm::is_contained({"ID", "doInitialization", "doFinalization",
                              "releaseMemory", "verifyAnalysis", "getPassID",
                              "getPassKind", "getResolver", "override"},
                             Word));
}

Error porter::checkHiddenCode(const Source &S, const LegacyPass &P) {
  for (Span Skipped : S.Skipped) {
    const FunctionDecl *Method = P.findMethodAt(S, Skipped.Begin);
    bool IsInClass = Method || S.spanOf(*P.Class).contains(Skipped.Begin);
    for (size_t I : S.tokensIn(Skipped))
      IsInClass |= S.token(I) == P.getName() && S.token(I + 1) == "::" &&
                   S.token(I + 2) != "ID";
    auto Refuse = [&](size_t At, const Twine &What) {
      return S.refuse(S.locationOf(At), "conditional-code",
                      "these flags leave out code " + What,
                      "give flags under which it is compiled, make the #if an "
                      "ordinary if, or port this pass by hand");
    };
    for (size_t I : S.tokensIn(Skipped))
      if (isOfManager(S.token(I)) || (IsInClass && isOfLegacyPass(S, P, I)))
        return Refuse(S.Tokens[I].Begin, "that uses " + S.token(I));
    // The port divides these among its classes, or calls them at other times.
    if (isa_and_nonnull<CXXConstructorDecl>(Method))
      return Refuse(Skipped.Begin, "in a constructor");
    if (llvm::is_contained(ModuleHooks, nameOf(Method)))
      return Refuse(Skipped.Begin, "in " + nameOf(Method));
  }
  return Error::success();
}

/// A member that this token may change: by its name, by that of a method, or as
/// `this`.
static const FieldDecl *
findReached(const Source &S, const LegacyPass &P, size_t Token,
            llvm::SmallPtrSetImpl<const FunctionDecl *> &Seen) {
  StringRef Word = S.token(Token), Next = S.token(Token + 1);
  for (const FieldDecl *Field : P.Class->fields())
    // Reading through a pointer leaves the pointer as it is.
    if (Word == "this"
            ? Next != "->"
            : Word == nameOf(Field) &&
                  !(Field->getType()->isPointerType() && Next != "="))
      return Field;
  for (const FunctionDecl *F : S.Functions)
    if (P.owns(*F) && F->getBody() && Word == nameOf(F) &&
        Seen.insert(F).second)
      for (size_t I : S.tokensIn(S.spanOf(*F)))
        if (const FieldDecl *Field = findReached(S, P, I, Seen))
          return Field;
  return nullptr;
}

const FieldDecl *porter::findConditionalMember(const Source &S,
                                               const LegacyPass &P) {
  auto IsDirective = [&](size_t I, StringRef Start) {
    return S.token(I - 1) == "#" && S.token(I).starts_with(Start);
  };
  llvm::SmallPtrSet<const FunctionDecl *, 8> Seen;
  for (const FunctionDecl *F : S.Functions) {
    int Depth = 0;
    for (size_t I : S.tokensIn(P.owns(*F) ? S.spanOf(*F) : Span())) {
      Depth += IsDirective(I, "if") - IsDirective(I, "endif");
      if (const FieldDecl *Field =
              Depth > 0 ? findReached(S, P, I, Seen) : nullptr)
        return Field;
    }
  }
  return nullptr;
}

bool porter::hasHiddenMembers(const Source &S, const LegacyPass &P) {
  return llvm::any_of(S.Skipped, [&](Span Skipped) {
    return !P.findMethodAt(S, Skipped.Begin) &&
           (S.spanOf(*P.Class).contains(Skipped.Begin) ||
            S.hasToken(Skipped, P.getName()));
  });
}

std::vector<std::string> porter::describeHiddenCode(const Source &S) {
  std::vector<std::string> Notes;
  Notes.reserve(S.Skipped.size());
  for (Span Skipped : S.Skipped)
    Notes.push_back(S.placeOf(S.locationOf(Skipped.Begin)) +
                    ": these flags leave out the code under " +
                    S.textOf(Skipped).split('\n').first.trim().str() +
                    ", so the port was not compiled with it");
  return Notes;
}
