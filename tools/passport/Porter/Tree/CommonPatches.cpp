// The patches are applied in memory, like all else. A later step may have added
// lines among a patch's own, so the tree has a patch if it has all its lines.

#include "Porter/Tree/Backend.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

ArrayRef<CommonPatch> CommonPatch::getAll() {
  static const CommonPatch All[] = {
#include "CommonPatches.inc"
  };
  return All;
}

namespace {
struct Hunk {
  std::string Path;
  bool IsOfTest;
  int64_t Line = 0;
  std::string Old = "", New = "";
  std::vector<StringRef> Added = {};
};
} // namespace

static std::vector<Hunk> readHunks(StringRef Patch, StringRef Root) {
  std::vector<Hunk> Hunks;
  StringRef Path;
  for (StringRef Line : split(Patch, '\n')) {
    if (Line.consume_front("+++ b/llvm/")) {
      Path = Line;
    } else if (Line.starts_with("--- ")) {
      Path = "";
    } else if (Line.consume_front("@@ -")) {
      Hunks.push_back(
          {(Root + "/" + Path).str(),
           Path.starts_with("test/") || Path.starts_with("unittests/")});
      Line.consumeInteger(10, Hunks.back().Line);
    } else if (!Path.empty() && !Line.empty()) {
      Hunk &Last = Hunks.back();
      if (Line.front() != '+')
        Last.Old += (Line.drop_front() + "\n").str();
      if (Line.front() != '-')
        Last.New += (Line.drop_front() + "\n").str();
      if (Line.front() == '+')
        Last.Added.push_back(Line.drop_front());
    }
  }
  return Hunks;
}

static bool isDone(const Hunk &H, ChangeSet &Changes) {
  if (!Changes.exists(H.Path))
    return false;
  StringRef Text = Changes.open(H.Path).Text;
  // A placeholder goes when its pass is ported.
  auto IsThere = [&](StringRef Line) {
    return Line.starts_with("DUMMY_") || Text.contains(Line);
  };
  return H.Added.empty() ? !Text.contains(H.Old) : all_of(H.Added, IsThere);
}

static bool applyHunk(const Hunk &H, ChangeSet &Changes) {
  if (Changes.exists(H.Path) == H.Old.empty())
    return false;
  if (H.Old.empty()) {
    Changes.create(H.Path, H.New, /*IsCRLF=*/false);
    return true;
  }
  std::string &Text = Changes.open(H.Path).Text;
  std::vector<size_t> Places;
  for (size_t At = 0; (At = Text.find(H.Old, At)) != std::string::npos; ++At)
    if (At == startOfLine(Text, At))
      Places.push_back(At);
  if (Places.empty())
    return false;
  auto Distance = [&](size_t At) {
    return std::abs(int64_t(StringRef(Text).take_front(At).count('\n')) -
                    H.Line);
  };
  Text.replace(
      *min_element(Places, [&](size_t A,
                               size_t B) { return Distance(A) < Distance(B); }),
      H.Old.size(), H.New);
  return true;
}

bool CommonPatch::apply(StringRef Root, ChangeSet &Changes) const {
  std::vector<Hunk> Hunks = readHunks(Text, Root);
  if (all_of(Hunks,
             [&](const Hunk &H) { return H.IsOfTest || isDone(H, Changes); }))
    return true;
  // A tree may lack its tests, and still needs the code.
  for (bool OfTests : {false, true}) {
    ChangeSet Tried = Changes;
    if (!all_of(Hunks, [&](const Hunk &H) {
          return H.IsOfTest != OfTests || applyHunk(H, Tried);
        }))
      return OfTests;
    Changes = std::move(Tried);
  }
  return true;
}
