#include "passport/Tuning.h"
#include "Support/Assert.h"
#include "Support/Files.h"
#include "Tuning/Branches.h"
#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include "Tuning/PolicyText.h"
#include "Tuning/TuningParser.h"
#include "llvm/ADT/SetOperations.h"
#include "llvm/Support/Format.h"

using namespace llvm;
using namespace passport;

bool Tuning::Entry::isBetterThan(const Entry &Other) const {
  auto Rank = [](const Entry &E) {
    Shape Known = E.Code.value_or(Shape());
    return std::tuple(E.By, E.getRatio(), ~E.Candidates, E.isStock(), E.After,
                      E.Before, StringRef(E.Policy), E.Levers, E.Set, !E.Code,
                      Known.Kind, Known.Mix, E.Branches.Flow, E.Branches.Taken);
  };
  return Rank(*this) < Rank(Other);
}

void Tuning::add(const Tuning::Key &Function, const Entry &Result) {
  // A file's functions come in order.
  Entry &Old = Functions.try_emplace(Functions.end(), Function, Result)->second;
  if (Result.isBetterThan(Old))
    Old = Result;
}

void Tuning::merge(const Tuning &Other) {
  for (const auto &[Function, Result] : Other.Functions)
    add(Function, Result);
  Policies.insert(Other.Policies.begin(), Other.Policies.end());
  set_union(Releases, Other.Releases);
  set_union(Targets, Other.Targets);
  set_union(Shards, Other.Shards);
}

std::map<Tuning::Identity, const Tuning::Entry *> Tuning::listDistinct() const {
  std::map<Identity, const Entry *> Distinct;
  for (const auto &[Function, E] : Functions) {
    const Entry *&Best = Distinct[identify(Function, E)];
    if (!Best || std::pair(Best->wasTried(), Best->getGain()) <
                     std::pair(E.wasTried(), E.getGain()))
      Best = &E;
  }
  return Distinct;
}

bool Tuning::hasRun() const {
  return any_of(make_second_range(Functions), [](const Entry &E) {
    return E.By == Evidence::Counts || !E.wasTried();
  });
}

static StringRef getMark(Evidence By) {
  if (By == Evidence::Score)
    return "";
  return By == Evidence::Bytes ? " bytes" : " counted";
}

std::string Tuning::print() const {
  std::string Text;
  raw_string_ostream OS(Text);
  OS << "format passport-tuning 5\n";
  std::set<StringRef> Used;
  for (const auto &[Function, E] : Functions) {
    OS << "function " << getReadableName(Function.first) << ' '
       << format_hex_no_prefix(Function.second, 16)
       << (E.Code ? "/" + printShape(*E.Code) : "") << ' ' << E.Policy
       << printLevers(E.Levers) << ' ' << E.Candidates << '/'
       << format_hex_no_prefix(E.Set, 6) << ' ' << toText(E.Before) << ' '
       << toText(E.After) << getMark(E.By);
    if (!E.Branches.Taken.empty())
      OS << ' ' << printBranches(E.Branches);
    OS << '\n';
    PASSPORT_ASSERT((E.Policy == Stock || Policies.count(E.Policy)) &&
                    "a file spells its policies out");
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

Expected<Tuning> Tuning::parse(StringRef Text) {
  TuningParser Parser;
  if (Error E = Parser.addLines(Text))
    return E;
  return std::move(Parser).finish();
}

Expected<Tuning> Tuning::load(StringRef Path) {
  Expected<std::unique_ptr<MemoryBuffer>> File =
      readInput(Path, MaxTuningFileSize);
  if (!File)
    return File.takeError();
  return parse((*File)->getBuffer());
}
