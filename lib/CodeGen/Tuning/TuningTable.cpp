#include "Tuning/TuningTable.h"
#include "Support/InputFile.h"
#include "Tuning/PolicyText.h"
#include "Tuning/TuningParser.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace passport;

bool TuningTable::Entry::isBetterThan(const Entry &Other) const {
  auto Rank = [](const Entry &E) {
    Shape Known = E.Code.value_or(Shape());
    return std::tuple(!E.IsCounted, ~E.Candidates, E.After, E.Before,
                      StringRef(E.Policy), E.Levers, E.Set, !E.Code, Known.Kind,
                      Known.Mix);
  };
  return Rank(*this) < Rank(Other);
}

void TuningTable::add(const Tuning::Key &Function, const Entry &Result) {
  // A file's functions come in order.
  Entry &Old = Functions.try_emplace(Functions.end(), Function, Result)->second;
  if (Result.isBetterThan(Old))
    Old = Result;
}

std::map<TuningTable::Identity, const TuningTable::Entry *>
TuningTable::listDistinct() const {
  std::map<Identity, const Entry *> Distinct;
  for (const auto &[Function, E] : Functions) {
    const Entry *&Best = Distinct[identify(Function, E)];
    if (!Best || Best->getGain() < E.getGain())
      Best = &E;
  }
  return Distinct;
}

static unsigned findVersion(const TuningTable &T) {
  bool HasFacts =
      !T.Releases.empty() || !T.Targets.empty() || !T.Shards.empty();
  for (const TuningTable::Entry &E : make_second_range(T.Functions)) {
    if (E.Levers || E.IsCounted)
      return 3;
    HasFacts |= E.Code.has_value();
  }
  return HasFacts ? 2 : 1;
}

std::string TuningTable::print() const {
  unsigned Version = findVersion(*this);
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "format passport-tuning " << Version << '\n';
  std::set<StringRef> Used;
  for (const auto &[Function, E] : Functions) {
    OS << "function "
       << (Version > 1 ? getReadableName(Function.first) : Function.first)
       << ' ' << format_hex_no_prefix(Function.second, 16)
       << (E.Code ? "/" + printShape(*E.Code) : "") << ' ' << E.Policy
       << printLevers(E.Levers) << ' ' << E.Candidates << '/'
       << format_hex_no_prefix(E.Set, 6) << ' ' << toText(E.Before) << ' '
       << toText(E.After) << (E.IsCounted ? " counted\n" : "\n");
    Used.insert(E.Policy);
  }
  for (const std::string &Release : Releases)
    OS << "llvm " << Release << '\n';
  for (const auto &[Label, M] : Policies)
    if (Used.count(Label))
      OS << "policy " << Label << describePolicy(M, 0) << '\n';
  for (auto [K, N] : Shards)
    OS << "shard " << K << '/' << N << '\n';
  for (const std::string &Target : Targets)
    OS << "target " << Target << '\n';
  return Text;
}

Expected<TuningTable> TuningTable::parse(StringRef Text) {
  TuningParser Parser;
  if (Error E = Parser.addLines(Text))
    return E;
  return std::move(Parser).finish();
}

Expected<TuningTable> TuningTable::load(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> File =
      readInput(Path, MaxTuningFileSize);
  if (!File)
    return File.takeError();
  return parse((*File)->getBuffer());
}
