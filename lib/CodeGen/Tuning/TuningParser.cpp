#include "Tuning/TuningParser.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Tuning/Branches.h"
#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include "Tuning/PolicyText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/ConvertUTF.h"

using namespace llvm;
using namespace passport;

/// SplitString builds a table for each word, which a large file would feel.
static SmallVector<StringRef, 8> splitWords(StringRef Line) {
  SmallVector<StringRef, 8> Words;
  auto IsGap = [](char C) { return uint8_t(C) <= ' ' && isSpace(C); };
  for (const char *Next = Line.begin();
       (Next = std::find_if_not(Next, Line.end(), IsGap)) != Line.end();
       Next = Words.back().end())
    Words.emplace_back(Next, std::find_if(Next, Line.end(), IsGap) - Next);
  return Words;
}

static Error atLine(size_t Number, Error E) {
  return createStringError("line " + Twine(Number) + ": " +
                           toString(std::move(E)));
}

Error TuningParser::addHeader(ArrayRef<StringRef> Words) {
  if (Words.size() != 3 || Words[0] != "format" ||
      Words[1] != "passport-tuning")
    return createStringError(
        Words[0] == "version" && Words.back().contains("git-lfs")
            ? "the file is a Git LFS pointer; run git lfs pull"
            : "a tuning file starts with 'format passport-tuning' and a "
              "version");
  if (!is_contained({"1", "2", "3", "4", "5"}, Words[2]))
    return createStringError("its format version is " + quote(Words[2]) +
                             ", and this Passport reads 1 to 5");
  HasHeader = true;
  return Error::success();
}

Error TuningParser::addFunction(ArrayRef<StringRef> Words) {
  auto Refuse = [] {
    return createStringError(
        "expected 'function \"NAME\" HASH POLICY COUNT/SET BEFORE AFTER'");
  };
  Tuning::Entry E;
  if (Words.size() == 9) {
    std::optional<BranchCounts> Counted = parseBranches(Words.back());
    if (!Counted)
      return createStringError("expected 'branches=FLOW:COUNT,COUNT,...' last");
    E.Branches = std::move(*Counted);
    Words = Words.drop_back();
  }
  bool HasRun = Words.back() == "counted", IsSized = Words.back() == "bytes";
  if (Words.size() != (HasRun || IsSized ? 8 : 7) || Words[1].size() < 2 ||
      !Words[1].starts_with('"') || !Words[1].ends_with('"'))
    return Refuse();
  Tuning::Key Key;
  auto [Hash, Code] = Words[2].split('/');
  auto [Count, Set] = Words[4].split('/');
  E.Code = parseShape(Code);
  if (!fromHexText(E.Code ? Hash : Words[2], Key.second) ||
      !fromText(Count, E.Candidates) || !fromHexText(Set, E.Set) ||
      !fromText(Words[5], E.Before) || !fromText(Words[6], E.After))
    return Refuse();
  Key.first = getEscapedName(Words[1]);
  E.Policy = Words[3].split('+').first;
  if (E.Policy.size() != Words[3].size())
    if (Error Bad = parseLevers(Words[3]).moveInto(E.Levers))
      return Bad;
  if (HasRun)
    E.By = E.isStock() && E.Candidates <= 1 ? Evidence::None : Evidence::Counts;
  if (IsSized)
    E.By = Evidence::Bytes;
  Result.add(Key, E);
  return Error::success();
}

Error TuningParser::addShard(StringRef Part) {
  unsigned K = 0, N = 0;
  if (!fromText(Part.split('/').first, K) ||
      !fromText(Part.split('/').second, N) || N == 0 || K > N)
    return createStringError("expected 'shard K/N', with K at most N");
  Result.Shards.emplace(K, N);
  return Error::success();
}

Error TuningParser::addLine(StringRef Line) {
  // A policy has many words, and may turn out not to be needed.
  SmallVector<StringRef, 8> Words =
      splitWords(Line.starts_with("policy ") ? Line.take_front(64) : Line);
  if (Words.size() < 3)
    Words = splitWords(Line);
  if (Words.empty() || Words[0].starts_with('#'))
    return Error::success();
  if (!HasHeader)
    return addHeader(Words);
  if (Words[0] == "function")
    return addFunction(Words);
  bool IsFact = Words.size() == 2;
  if (IsFact && Words[0] == "shard")
    return addShard(Words[1]);
  if (IsFact && Words[0] == "llvm")
    Result.Releases.emplace(Words[1]);
  else if (IsFact && Words[0] == "target")
    Result.Targets.emplace(Words[1]);
  else if (Words[0] == "policy" && Words.size() > 2)
    PolicyLines.emplace(Words[1], std::pair(Line, LineNumber));
  else
    return createStringError(
        Words[0].starts_with("<<<<<<<")
            ? "there is a merge conflict; 'passport merge' can join both sides"
            : "expected 'function' or 'policy', and its fields");
  return Error::success();
}

bool TuningParser::isPassedOver(StringRef Line) const {
  if (!Stems || !HasHeader || !Line.consume_front("function ") ||
      !Line.starts_with('"'))
    return false;
  size_t End = Line.find('"', 1);
  return End != StringRef::npos &&
         !Stems->contains(getStem(Line.take_front(End + 1)));
}

Error TuningParser::addLines(StringRef Text) {
  if (LineNumber == 0) {
    if (hasUTF16ByteOrderMark(ArrayRef(Text.begin(), Text.end())))
      return createStringError("the file is in UTF-16; save it as UTF-8");
    Text = dropByteOrderMark(Text);
  }
  while (!Text.empty()) {
    StringRef Line = Text.take_front(Text.find('\n'));
    Text = Text.substr(Line.size() + 1);
    ++LineNumber;
    if (Error E = isPassedOver(Line) ? Error::success() : addLine(Line))
      return atLine(LineNumber, std::move(E));
  }
  return Error::success();
}

Expected<Tuning> TuningParser::finish() && {
  if (!HasHeader)
    return createStringError("the file is empty");
  std::set<StringRef> Used;
  for (const auto &[Function, E] : Result.Functions) {
    if (E.Policy != Tuning::Stock && Used.insert(E.Policy).second &&
        !PolicyLines.count(E.Policy))
      return createStringError("policy " + quote(E.Policy) +
                               " is missing; is the file cut short?");
  }
  for (const auto &[Label, Line] : PolicyLines) {
    if (Stems && !Used.count(Label))
      continue;
    SmallVector<StringRef, 8> Words = splitWords(Line.first);
    Expected<Model> M = parsePolicy(Label, ArrayRef(Words).drop_front(2));
    if (!M)
      return atLine(Line.second, M.takeError());
    Result.Policies.try_emplace(Label, std::move(*M));
  }
  return std::move(Result);
}
