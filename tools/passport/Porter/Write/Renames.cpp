#include "Porter/Write/Renames.h"
#include "absl/strings/substitute.h"
#include "clang/Basic/CharInfo.h"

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

void porter::renameClass(const LegacyPass &P, StringRef Impl, StringRef Legacy,
                         Rendering &Out) {
  const Source &S = Out.S;
  llvm::DenseSet<size_t> Uses;
  for (const auto &[Class, At] : S.ClassUses)
    if (Class == P.Class->getCanonicalDecl())
      Uses.insert(At);
  for (const CXXConstructorDecl *Ctor : P.Class->ctors())
    for (const FunctionDecl *Each : Ctor->redecls())
      Uses.insert(S.spanOf(Each->getLocation()).Begin);

  for (size_t I : S.find(P.getName())) {
    Span Token = S.Tokens[I];
    // The syntax tree has neither skipped code, nor names that a macro pastes.
    bool IsUnseen = S.token(I - 2).starts_with("INITIALIZE_PASS") ||
                    llvm::any_of(S.Skipped, [&](Span Left) {
                      return Left.contains(Token.Begin);
                    });
    if (Uses.contains(Token.Begin) || IsUnseen)
      Out.Edits.replace(Token,
                        Impl.empty() || meansLegacy(S, P, I) ? Legacy : Impl);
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
    if (!Creates && Old != Initializer)
      continue;
    StringRef Stem = Old;
    Stem.consume_back("Pass");
    std::string New = Creates ? (Stem + "LegacyPass").str()
                              : ("initialize" + Legacy + "Pass").str();
    if (New == Old)
      continue;
    renameMentions(S, {{Old.str(), New}}, Out.Edits);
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
          withComments(S.Text, S.spanOf(outermost(*P.Class))).Begin,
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

/// The class in an initializer's name, or nothing.
static StringRef findPasted(StringRef Name) {
  return Name.consume_front("initialize") && Name.consume_back("Pass") ? Name
                                                                       : "";
}

std::vector<std::string> porter::listWords(const RenameMap &Renames) {
  std::vector<std::string> Words;
  for (StringRef Old : llvm::make_first_range(Renames))
    Words.emplace_back(findPasted(Old).empty() ? Old : findPasted(Old));
  return Words;
}

std::vector<Mention> porter::findMentions(const LexedText &Code,
                                          const RenameMap &Renames) {
  StringRef Text = Code.Text;
  auto IsInWord = [&](size_t At) {
    return At < Text.size() && isAsciiIdentifierContinue(Text[At]);
  };
  std::vector<Mention> All;
  for (const auto &[Old, New] : Renames) {
    for (size_t At = 0; (At = Text.find(Old, At)) != StringRef::npos; ++At) {
      if (IsInWord(At - 1) || IsInWord(At + Old.size()))
        continue;
      // The lexer drops comments, and any wider token is a string.
      size_t I = Code.tokenAt(At + 1) - 1;
      auto Is = Mention::InComment;
      if (I < Code.Tokens.size() && Code.Tokens[I].contains(At))
        Is = Code.token(I) == Old ? Mention::InCode : Mention::InString;
      All.push_back({{At, At + Old.size()}, Old, New, Is, I, false});
    }
    if (StringRef Class = findPasted(Old); !Class.empty())
      for (size_t I : Code.find({"INITIALIZE_PASS_DEPENDENCY", "(", Class}))
        All.push_back({Code.Tokens[I + 2], Class, findPasted(New),
                       Mention::InCode, I + 2, true});
  }
  return All;
}

void porter::renameMentions(const LexedText &Code, const RenameMap &Renames,
                            Draft &Edits, bool OnlyQualified) {
  for (const Mention &M : findMentions(Code, Renames)) {
    bool IsQualified = M.Is == Mention::InCode &&
                       Code.token(M.Token - 2) == "llvm" &&
                       Code.token(M.Token - 1) == "::";
    if (OnlyQualified ? IsQualified || M.IsPasted : M.Is != Mention::InString)
      Edits.replace(M.Word, M.New);
  }
}
