// Renames a pass's functions wherever the repository calls them. A mention is
// either renamed or named in a note.

#include "Porter/Tree/Tree.h"
#include "Support/Diagnostics.h"
#include "clang/Basic/CharInfo.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

namespace {
/// A whole word that is the old name of a function.
struct Mention {
  Span Word;
  StringRef Old, New;
  enum { InCode, InComment, InString } Is;
  /// The index of its token, if it is in code.
  size_t Token;
  /// Another pass calls an initializer by a macro, which is given only the
  /// class.
  bool IsPasted;
};
} // namespace

/// The class in an initializer's name, or nothing.
static StringRef findPasted(StringRef Name) {
  return Name.consume_front("initialize") && Name.consume_back("Pass") ? Name
                                                                       : "";
}

static std::vector<Mention> findMentions(const LexedText &Code,
                                         const RenameMap &Renames) {
  StringRef Text = Code.Text;
  auto IsInWord = [&](size_t At) {
    return At < Text.size() && clang::isAsciiIdentifierContinue(Text[At]);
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

Draft porter::renameMentions(const std::string &Text, const RenameMap &Renames,
                             bool OnlyQualified) {
  LexedText Code(Text);
  Draft Edits(Text);
  for (const Mention &M : findMentions(Code, Renames)) {
    bool IsQualified = M.Is == Mention::InCode &&
                       Code.token(M.Token - 2) == "llvm" &&
                       Code.token(M.Token - 1) == "::";
    if (OnlyQualified ? IsQualified || M.IsPasted : M.Is != Mention::InString)
      Edits.replace(M.Word, M.New);
  }
  return Edits;
}

/// Whether it declares such a function, and has nothing in LLVM's namespace.
static bool declaresNamesake(const LexedText &Code, const RenameMap &Renames) {
  return Code.find({"namespace", "llvm", "{"}).empty() &&
         any_of(findMentions(Code, Renames), [&](const Mention &M) {
           StringRef Before = Code.token(M.Token - 1);
           return M.Is == Mention::InCode && Code.token(M.Token + 1) == "(" &&
                  Before != "return" &&
                  (clang::isValidAsciiIdentifier(Before) ||
                   is_contained({"*", ">", ">>"}, Before));
         });
}

void Tree::renameCallers(const RenameMap &Renames) const {
  std::vector<std::string> Words;
  for (StringRef Old : make_first_range(Renames))
    Words.emplace_back(findPasted(Old).empty() ? Old : findPasted(Old));
  std::map<std::string, bool> Found = search(Words);
  // A project beside the tree may have a function of the same name.
  bool HasNamesake = any_of(make_first_range(Found), [&](StringRef Path) {
    return !isUnder(Path, Root) &&
           declaresNamesake(LexedText(Changes->open(Path).Text), Renames);
  });
  for (const auto &[Path, IsOwn] : Found) {
    const std::string &Text = Changes->open(Path).Text;
    bool OnlyQualified = HasNamesake && !isUnder(Path, Root);
    if (IsOwn)
      Changes->edit(Path, renameMentions(Text, Renames, OnlyQualified));
    RenameMap Left;
    for (const Mention &M : findMentions(LexedText(Text), Renames))
      if (Left.emplace(M.Old, M.New).second)
        Changes->Notes.push_back((quote(Path) + " still has " + M.Old +
                                  "; if it means this pass's, make that " +
                                  M.New)
                                     .str());
  }
}
