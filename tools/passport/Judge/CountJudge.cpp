#include "Judge/CountJudge.h"
#include "Judge/SpeedMoves.h"
#include "Run/Meters.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Tuning/Branches.h"
#include "Tuning/Identity.h"
#include "Tuning/Levers.h"
#include "absl/time/clock.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/Module.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SourceMgr.h"

using namespace llvm;
using namespace passport;

/// The share of the program's own instructions that its hot functions execute.
constexpr double HotShare = 0.99;
/// A smaller gain is as likely to be a loss on other input.
constexpr double LeastGain = 0.002;
/// One count may rise by this share of what the other falls.
constexpr double Trifle = 0.1;

bool passport::isCountedGain(Cost Stock, Cost Again, Cost Got) {
  double Code = Got.Code - Stock.Code, Data = Got.Data - Stock.Data;
  return Got.sum() < (Stock.sum() * (1 - LeastGain)) -
                         (2 * std::abs(Stock.sum() - Again.sum())) &&
         std::max(Code, Data) <= -Trifle * std::min(Code, Data);
}

std::string passport::getSymbolStem(StringRef Symbol) {
  return getStem(getKeyName(GlobalValue::dropLLVMManglingEscape(Symbol))).str();
}

static json::Value toRow(Cost C) {
  return {uint64_t(C.Code), uint64_t(C.Data)};
}

static json::Value toRecord(const Measurement &M) {
  json::Object Functions;
  for (const auto &[Stem, Own] : M.Functions)
    Functions[Stem] = toRow(Own);
  return json::Object{{"fault", toJSONText(M.Fault)},
                      {"total", toRow(M.Total)},
                      {"functions", std::move(Functions)}};
}

bool passport::fromJSON(const json::Value &Value, Measurement &M,
                        json::Path Path) {
  using Row = std::vector<double>;
  auto Read = [](const Row &From, Cost &C) {
    if (From.size() == 2)
      C = {From[0], From[1]};
    return From.size() == 2;
  };
  Row Total;
  std::map<std::string, Row> Rows;
  json::ObjectMapper O(Value, Path);
  return O && O.map("fault", M.Fault) && O.map("total", Total) &&
         O.map("functions", Rows) && Read(Total, M.Total) &&
         all_of(Rows, [&](const auto &Each) {
           return Read(Each.second, M.Functions[Each.first]);
         });
}

Error CountJudge::addModule(size_t Index) {
  const std::string &Path = Subject->Modules[Index].Job.Input;
  Expected<std::string> Bytes = readFile(Path);
  if (!Bytes)
    return Bytes.takeError();
  Identity = Checkpoint::makeKey({Identity, *Bytes});
  LLVMContext Ctx;
  SMDiagnostic Why;
  std::unique_ptr<Module> M = parseIR(MemoryBufferRef(*Bytes, Path), Why, Ctx);
  if (!M)
    return fileError(Path, Why.getMessage());
  // As llc would. A shape depends on it.
  if (M->getTargetTriple().empty())
    M->setTargetTriple(Triple(LLVM_DEFAULT_TARGET_TRIPLE));
  Targets.insert(M->getTargetTriple().str());

  for (const Function &F : *M) {
    if (F.isDeclarationForLinker() || !F.hasName())
      continue;
    Namesakes &Group = Functions[getSymbolStem(F.getName())];
    Shape Code = measureShape(F);
    Tuning::Key Key = {getKeyName(F.getName()), Code.Kind};
    Group.Forms.try_emplace(Key, Code);
    if (BranchCounts Own = listBranches(F); !Own.Taken.empty())
      Group.Branches.try_emplace(Key, std::move(Own));
    Group.Suited |= findSuitedLevers(F);
    Group.Modules.push_back(Index);
    Group.WantsSize |= F.hasOptSize();
    Group.IsOptNone |= F.hasOptNone();
    Group.Barred |= findLeverHazard(F, M->getTargetTriple()).getBarred();
  }
  for (const GlobalAlias &Alias : M->aliases())
    if (const auto *F = dyn_cast_or_null<Function>(Alias.getAliaseeObject()))
      Aliases[getSymbolStem(Alias.getName())] = getSymbolStem(F->getName());
  return Error::success();
}

static Cost toCost(const Counts &C) {
  return {double(C.Instructions), double(C.Accesses)};
}

Expected<Measurement> CountJudge::run(unsigned Build) {
  Expected<ProgramRun> Run = Subject->run(Build, Program::Purpose::Count);
  if (!Run)
    return Run.takeError();
  if (!Run->Mismatch.empty())
    return Measurement{Run->Mismatch, {}, {}};
  Measurement M{"", toCost(Run->Total), {}};
  for (const auto &[Symbol, Own] : Run->BySymbol) {
    if (isMarkerName(Symbol)) {
      M.Functions[Symbol] = toCost(Own);
      continue;
    }
    StringRef Whole = Symbol;
    // The part of a function that -fsplit-machine-functions moved.
    Whole.consume_back(".cold");
    std::string Stem = getSymbolStem(Symbol);
    if (!Functions.count(Stem))
      Stem = Aliases.count(Stem) ? Aliases.at(Stem) : getSymbolStem(Whole);
    if (Functions.count(Stem))
      M.Functions[Stem] += toCost(Own);
  }
  return M;
}

/// A variant is blamed only if it fails twice, and cleared only if it then
/// passes twice.
Expected<Measurement> CountJudge::runUntilSure() {
  Expected<Measurement> Got = run(1);
  if (!Got || Got->Fault.empty())
    return Got;
  for (int Again = 0; Again != 2; ++Again)
    if (Got = run(1); !Got || !Got->Fault.empty())
      return Got;
  IsUnsteady = true;
  return Got;
}

Error CountJudge::runStock() {
  Measurement Counted;
  if (Error E = run(0).moveInto(Counted))
    return E;
  if (Counted.Functions.empty())
    return createStringError(
        "none of the functions that were compiled ran; the run must start what "
        "was built, which must not be stripped or end by exec");

  // Other input shows in the counts, if not in the output. Their last digits
  // vary with the environment.
  uint64_t Work = 0;
  for (Cost Own : make_second_range(Counted.Functions))
    Work += uint64_t(Own.Code);
  Identity =
      Checkpoint::makeKey({Identity, Subject->getOutput().str(),
                           std::to_string(Work >> Log2_64((Work / 32) + 1)),
                           std::to_string(Log2_64(Work))});
  if (Error E = recall("stock", [&] { return Counted; }).moveInto(Stock))
    return E;
  return recall("stock again", [&] { return run(0); }).moveInto(StockAgain);
}

Expected<std::string> CountJudge::countBranches(ArrayRef<std::string> Stems) {
  Assignment Marked;
  for (const std::string &Stem : Stems)
    Marked[Stem] = {0, leversOf("+markers")};
  Expected<Measurement> Got = recall(Marked);
  if (!Got)
    return Got.takeError();
  for (const std::string &Stem : Stems)
    for (auto &[Key, Own] : Functions.at(Stem).Branches)
      for (auto [Way, Count] : enumerate(Own.Taken))
        Count = uint64_t(
            Got->get(getMarkerName(getSymbol(Key.first), Own.Flow, Way)).Code);
  return Got->Fault;
}

static bool hasRun(const BranchCounts &Counted) {
  return any_of(Counted.Taken, [](uint64_t Count) { return Count != 0; });
}

void CountJudge::adoptBranches(const std::string &Stem,
                               const BranchCounts &Old) {
  for (BranchCounts &Own : make_second_range(Functions.at(Stem).Branches))
    if (!hasRun(Own) && haveOneFlow(Own, Old))
      Own = Old;
}

Climb CountJudge::startClimb(const std::string &Stem, unsigned Policies,
                             Variant Old) const {
  const Namesakes &Group = Functions.at(Stem);
  Cost First = Stock.get(Stem), Again = StockAgain.get(Stem);
  bool HasCounts = any_of(make_second_range(Group.Branches), hasRun);
  Climb Made(
      First, Policies, Group.Barred | (HasCounts ? 0 : leversOf("+weights")),
      [First, Again](Cost Got) { return isCountedGain(First, Again, Got); });
  Made.startAt(Old);
  Made.startAt(
      {Old.Policy, Old.Levers | (leversOf(UsualSpeedLevers) & Group.Suited)});
  Made.openWith(listSpeedMoves(Policies));
  Made.passOver(~Group.Suited);
  return Made;
}

Expected<CountJudge> CountJudge::open(std::unique_ptr<Program> Subject,
                                      const Model &Policies,
                                      const Checkpoint &Store) {
  CountJudge T(std::move(Subject), Store);
  for (unsigned I : seq(Policies.countPolicies()))
    if (Error E =
            T.Offered.addPolicy(Policies, I).moveInto(T.Labels.emplace_back()))
      return E;
  if (Error E = findMeter("valgrind").takeError())
    return E;
  if (Error E = T.Subject->build({"stock"}, 0).takeError())
    return E;
  T.Identity = Checkpoint::makeKey(T.Subject->Recipe);
  for (size_t I : seq(T.Subject->Modules.size()))
    if (Error E = T.addModule(I))
      return E;
  if (Error E = T.runStock())
    return E;
  return T;
}

std::vector<std::string> CountJudge::listHot() const {
  std::vector<std::pair<double, std::string>> Ranked;
  double All = 0, Taken = 0;
  for (const auto &[Stem, Own] : Stock.Functions) {
    Ranked.emplace_back(Own.Code, Stem);
    All += Own.Code;
  }
  sort(Ranked, std::greater());
  std::vector<std::string> Hot;
  for (const auto &[Instructions, Stem] : Ranked) {
    if (Taken >= HotShare * All)
      break;
    Taken += Instructions;
    Hot.push_back(Stem);
  }
  return Hot;
}

Tuning CountJudge::describe(const Assignment &Chosen) const {
  Tuning File;
  File.Policies = Offered.Policies;
  File.Releases = {LLVM_VERSION_STRING};
  File.Targets = Targets;
  LeverSet Weights = leversOf("+weights");
  for (const auto &[Stem, Group] : Functions) {
    auto Found = Chosen.find(Stem);
    Variant Own = Found == Chosen.end() ? Variant() : Found->second;
    for (const auto &[Key, Code] : Group.Forms) {
      Tuning::Entry Entry{Labels[Own.Policy],
                          1,
                          0,
                          0,
                          0,
                          Code,
                          Own.Levers,
                          Own.isStock() ? Evidence::None : Evidence::Counts};
      if (Own.Levers & Weights && Group.Branches.count(Key) &&
          hasRun(Group.Branches.at(Key)))
        Entry.Branches = Group.Branches.at(Key);
      else
        Entry.Levers &= ~Weights;
      File.add(Key, Entry);
    }
  }
  return File;
}

Variant CountJudge::adopt(const Tuning::Entry &Entry, const Tuning &File) {
  unsigned Policy = find(Labels, Entry.Policy) - Labels.begin();
  if (Policy == Labels.size()) {
    Labels.push_back(Entry.Policy);
    Offered.Policies.insert(*File.Policies.find(Entry.Policy));
  }
  return {Policy, Entry.Levers};
}

Expected<std::string>
CountJudge::recallText(const std::string &What,
                       function_ref<Expected<json::Value>()> Make) const {
  return Store->get<std::string>(Checkpoint::makeKey({Identity, What}), Make);
}

Expected<Tuning> CountJudge::recallStart(const Tuning &Now) const {
  Expected<std::string> Text = recallText("start", [&] { return Now.print(); });
  if (!Text)
    return Text.takeError();
  return Tuning::parse(*Text);
}

Expected<Measurement> CountJudge::measure(const Assignment &Chosen) {
  std::set<size_t> Changed;
  for (const auto &[Stem, Own] : Chosen)
    if (const Namesakes &Group = Functions.at(Stem); !Own.isStock())
      Changed.insert(Group.Modules.begin(), Group.Modules.end());
  ScratchFile File;
  File.write(describe(Chosen).print());
  auto Rebuild = [&] {
    return Subject->build(
        Configuration::replaying(File.getPath()), 1,
        Program::Rebuild{0, {Changed.begin(), Changed.end()}});
  };
  Expected<std::string> Fault = Rebuild();
  if (Fault && !Fault->empty()) {
    Fault = Rebuild();
    IsUnsteady |= Fault && Fault->empty();
  }
  if (!Fault)
    return Fault.takeError();
  if (!Fault->empty())
    return Measurement{"its build failed: " + *Fault, {}, {}};
  return runUntilSure();
}

Expected<Measurement>
CountJudge::recall(const std::string &What,
                   function_ref<Expected<Measurement>()> Make) {
  std::string Key = Checkpoint::makeKey({Identity, What});
  Expected<Measurement> Result =
      Store->get<Measurement>(Key, [&]() -> Expected<json::Value> {
        Expected<Measurement> Made = Make();
        if (!Made)
          return Made.takeError();
        return toRecord(*Made);
      });
  // The cause may pass, as a full disk does.
  if (Result && !Result->Fault.empty())
    Store->forget(Key);
  return Result;
}

Expected<Measurement> CountJudge::recall(const Assignment &Chosen) {
  return recall(describe(Chosen).print(), [&] { return measure(Chosen); });
}
