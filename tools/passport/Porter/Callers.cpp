#include "Porter/Callers.h"
#include "clang/Basic/CharInfo.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

namespace {
struct Mention {
  Span Word;
  StringRef Old, New;
  /// The text up to it, without the spaces at its end.
  StringRef Before;
  bool IsPasted;
};
} // namespace

/// Another pass calls an initializer by a macro, which is given only the class.
static StringRef findPasted(StringRef Name) {
  return Name.consume_front("initialize") && Name.consume_back("Pass") ? Name
                                                                       : "";
}

static std::vector<Mention> listMentions(StringRef Text,
                                         const RenameMap &Renames) {
  auto IsInWord = [&](size_t At) {
    return At < Text.size() && clang::isAsciiIdentifierContinue(Text[At]);
  };
  std::vector<Mention> All;
  auto Find = [&](StringRef Old, StringRef New, bool IsPasted) {
    for (size_t At = 0;
         !Old.empty() && (At = Text.find(Old, At)) != StringRef::npos;
         At += Old.size()) {
      StringRef Before = Text.take_front(At).rtrim();
      if (!IsInWord(At - 1) && !IsInWord(At + Old.size()) &&
          (!IsPasted ||
           (Before.ends_with("(") && Before.drop_back().rtrim().ends_with(
                                         "INITIALIZE_PASS_DEPENDENCY"))))
        All.push_back({{At, At + Old.size()}, Old, New, Before, IsPasted});
    }
  };
  for (const auto &[Old, New] : Renames) {
    Find(Old, New, /*IsPasted=*/false);
    Find(findPasted(Old), findPasted(New), /*IsPasted=*/true);
  }
  return All;
}

std::vector<std::string> porter::listCallerWords(const RenameMap &Renames) {
  std::vector<std::string> Words;
  for (StringRef Old : make_first_range(Renames))
    Words.emplace_back(findPasted(Old).empty() ? Old : findPasted(Old));
  return Words;
}

bool porter::declaresNamesake(StringRef Text, const RenameMap &Renames) {
  return !Text.contains("namespace llvm {") &&
         any_of(listMentions(Text, Renames), [&](const Mention &M) {
           char Last = M.Before.empty() ? ' ' : M.Before.back();
           return Text.substr(M.Word.End).starts_with("(") &&
                  !M.Before.ends_with("return") &&
                  (clang::isAsciiIdentifierContinue(Last) || Last == '*' ||
                   Last == '>');
         });
}

static bool isInString(StringRef Text, size_t At) {
  StringRef Line = Text.slice(Text.rfind('\n', At) + 1, At);
  return (Line.count('"') - Line.count("\\\"") - Line.count("'\"'")) % 2;
}

Error porter::renameWords(TextFile &File, const RenameMap &Renames,
                          bool OnlyQualified) {
  Edits E(File.Text);
  for (const Mention &M : listMentions(File.Text, Renames))
    if (!isInString(File.Text, M.Word.Begin) &&
        (!OnlyQualified || M.IsPasted || M.Before.ends_with("llvm::")))
      E.replace(M.Word, M.New.str());
  return File.applyAndFormat(E);
}

RenameMap porter::findLeftWords(StringRef Text, const RenameMap &Renames) {
  RenameMap Left;
  for (const Mention &M : listMentions(Text, Renames))
    Left.emplace(M.Old, M.New);
  return Left;
}
