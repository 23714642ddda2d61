#include "Tuning/SizeSearch.h"
#include "Compat/OptionalPasses.h"
#include "Compat/Release.h"
#include "Tuning/Levers.h"
#include "Tuning/PolicyText.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/IR/StructuralHash.h"
#include "llvm/MC/MCAsmInfo.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

/// Only how many operands a range has decides what a cheap register saves it.
/// So each takes the most used ranges first, and lets a long one keep its
/// register. The rest was found on the training programs.
constexpr StringLiteral PolicyTexts[] = {
    "",
    R"(eviction=-2 eviction.log_size=0.5 eviction.is_candidate=-0.75
       eviction.write_share=-1 eviction.copy_share=-1.5
       priority=3 priority.log_size=-0.5 priority.log_operands=1)",
    R"(eviction=-2 eviction.log_size=0.5 eviction.is_split=-0.75
       eviction.copy_share=-1
       priority=3 priority.log_size=-1 priority.log_operands=1)",
    R"(callee_saved_cost=1
       eviction=-2 eviction.log_size=0.5 eviction.is_constant=1
       priority=3 priority.log_size=-1 priority.log_operands=1)",
    R"(eviction=-2 eviction.log_size=0.5 eviction.log_operands=0.5
       priority=3 priority.log_size=-1 priority.log_operands=1
       priority.copy_share=-2)"};

/// The first moves of each climb, by what each added on the training programs.
constexpr std::pair<unsigned, StringLiteral> Openings[] = {
    {1, UsualSizeLevers},
    {0, "+frame-pointer"},
    {0, "+no-cse"},
    {0, "+ilpmin"},
    {0, "+no-jump-tables"},
    {0, "+basic"},
    {2, ""}};

std::vector<const Function *> passport::listSmall(const Module &M,
                                                  const TargetMachine &TM) {
  std::vector<const Function *> Small;
  if (TM.getOptLevel() != CodeGenOptLevel::None &&
      !TargetPassConfig::hasLimitedCodeGenPipeline())
    for (const Function &F : M)
      if (F.hasOptSize() && F.hasName() && !F.isDeclarationForLinker() &&
          !compat::hasFrameLimit(F))
        Small.push_back(&F);
  // Clang marks cold functions so at any level.
  if (all_of(Small, [](const Function *F) {
        return F->hasFnAttribute(Attribute::Cold) && !F->hasMinSize();
      }))
    Small.clear();
  return Small;
}

uint64_t passport::hashSmall(const Module &M, const TargetMachine &TM) {
  std::string Text = LLVM_VERSION_STRING;
  raw_string_ostream OS(Text);
  OS << TM.getTargetTriple().str() << int(TM.getOptLevel())
     << int(TM.getRelocationModel()) << int(TM.getCodeModel())
     << TM.getFunctionSections() << TM.Options.EnableMachineOutliner
     << M.debug_compile_units().empty();
  for (const Function *F : listSmall(M, TM))
    OS << getKeyName(F->getName()) << StructuralHash(*F, /*DetailedHash=*/true)
       << F->getAttributes().getFnAttrs().getAsString()
       << TM.getSubtargetImpl(*F)->getCPU()
       << TM.getSubtargetImpl(*F)->getFeatureString();
  return xxh3_64bits(Text);
}

SizePolicies::SizePolicies(const Model *More) : More(More) {
  for (StringRef Text : PolicyTexts) {
    SmallVector<StringRef> Words;
    SplitString(Text, Words);
    Own.push_back(cantFail(parsePolicy(Words)));
  }
}

unsigned SizePolicies::size() const {
  return Own.size() + (More ? More->countPolicies() - 1 : 0);
}

Policy SizePolicies::operator[](unsigned Index) const {
  if (Index < Own.size())
    return {&Own[Index], 0};
  return {More, unsigned(Index - Own.size() + 1)};
}

bool passport::hasFrameTable(const Function &F, const TargetMachine &TM) {
  return F.needsUnwindTableEntry() &&
         compat::getAsmInfo(TM).getExceptionHandlingType() ==
             ExceptionHandling::DwarfCFI;
}

static std::vector<Variant> listOpenings(const Function &F,
                                         const TargetMachine &TM) {
  std::vector<Variant> Moves;
  for (auto [Policy, Levers] : Openings)
    if (hasFrameTable(F, TM) || Levers != "+frame-pointer")
      Moves.push_back({Policy, leversOf(Levers)});
  return Moves;
}

/// Padding and the outliner's savings are no one function's, so the object's
/// gain is shared out in proportion to theirs.
static std::map<std::string, SizeOutcome> shareGain(const Assignment &Chosen,
                                                    const Measurement &Stock,
                                                    const Measurement &Got) {
  auto Weigh = [&](const std::string &Name) {
    if (Chosen.at(Name).isStock())
      return 0.0;
    return std::max(Stock.get(Name).sum() - Got.get(Name).sum(), 1.0);
  };
  double Gain = Stock.Total.Code - Got.Total.Code, All = 0, Passed = 0;
  for (const std::string &Name : make_first_range(Chosen))
    All += Weigh(Name);
  std::map<std::string, SizeOutcome> Outcomes;
  int64_t Given = 0;
  for (const auto &[Name, Winner] : Chosen) {
    Passed += Weigh(Name);
    int64_t Before = std::lround(Stock.get(Name).sum());
    int64_t Share = All > 0 ? std::lround(Gain * Passed / All) - Given : 0;
    Given += Share;
    Outcomes[Name] = {Winner, Before, Before - Share, int64_t(Gain)};
  }
  return Outcomes;
}

Expected<std::map<std::string, SizeOutcome>> passport::searchSizes(
    Module &M, const Registry &R, ArrayRef<const Function *> Small,
    const SizePolicies &Policies, unsigned Rounds, const Treatments &Fixed) {
  Rehearsal *Stage = R.getProvider<Rehearsal>(M);
  if (!Stage)
    return std::map<std::string, SizeOutcome>();
  uint64_t Instructions = 0;
  for (const Function *F : Small)
    Instructions += F->getInstructionCount();
  // The other functions matter only by padding and by the reach of jumps. If
  // they are most of the module, they are compiled just for the last check.
  bool Whole = 2 * Instructions > M.getInstructionCount();
  auto Measure = [&](Assignment &Round) {
    for (const Function *F : Small)
      Round.try_emplace(F->getName().str());
    Treatments Chosen = Fixed;
    for (const auto &[Name, Tried] : Round)
      Chosen[Name] = {Policies[Tried.Policy], Tried.Levers};
    return Stage->measureBytes(Chosen, Whole);
  };
  Assignment None;
  Measurement Stock;
  if (Error E = Measure(None).moveInto(Stock))
    return E;
  Climbs Searched;
  for (const Function *F : Small) {
    std::string Name = F->getName().str();
    if (Cost Own = Stock.get(Name); Own.Code > 0)
      Searched
          .try_emplace(Name, Own, Policies.size(),
                       findLeverHazard(*F, R).getBarred() | ~getSizeLevers())
          .first->second.openWith(listOpenings(*F, R.getTargetMachine()));
  }

  // A function may seem smaller only because more of it was outlined, so what
  // is kept in the end is an object that was measured as one.
  Assignment Best = None;
  Measurement Least = Stock;
  auto Try = [&](Assignment Round) {
    Round.merge(getWinners(Searched));
    Expected<Measurement> Got = Measure(Round);
    if (Got && Got->Fault.empty() && Got->Total.Code < Least.Total.Code)
      std::tie(Best, Least) = std::tie(Round, *Got);
    return Got;
  };
  if (Error E = climb(Searched, Try, [&] { return Rounds-- > 0; }))
    return E;
  if (!getWinners(Searched).empty())
    if (Error E = Try({}).takeError())
      return E;
  if (!Whole && Least.Total.Code < Stock.Total.Code) {
    Whole = true;
    Measurement Before;
    if (Error E = Measure(None).moveInto(Before))
      return E;
    if (Error E = Measure(Best).moveInto(Least))
      return E;
    Stock.Total = Before.Total;
  }
  if (!Least.Fault.empty() || Least.Total.Code >= Stock.Total.Code)
    return shareGain(None, Stock, Stock);
  return shareGain(Best, Stock, Least);
}
