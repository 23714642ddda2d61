// Users' files hold flows, so how they are computed must stay as it is.

#include "Tuning/Branches.h"
#include "Tuning/Identity.h"
#include "Tuning/PolicyText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/MDBuilder.h"
#include "llvm/IR/Module.h"
#include "llvm/IR/ProfDataUtils.h"
#include "llvm/Support/xxhash.h"
#include "llvm/Transforms/Utils/BasicBlockUtils.h"

using namespace llvm;
using namespace passport;

/// How many ways it can go, if they can be counted, and else 0.
static unsigned countWays(const Instruction &I) {
  if (const auto *Select = dyn_cast<SelectInst>(&I))
    return Select->getCondition()->getType()->isVectorTy() ? 0 : 2;
  if (!I.isTerminator() || isa<CallBase>(I) || I.isSpecialTerminator())
    return 0;
  return I.getNumSuccessors() > 1 ? I.getNumSuccessors() : 0;
}

static SmallVector<Instruction *> listDecisions(Function &F) {
  return to_vector(make_pointer_range(make_filter_range(
      instructions(F), [](Instruction &I) { return countWays(I) != 0; })));
}

BranchCounts passport::listBranches(const Function &F) {
  DenseMap<const BasicBlock *, size_t> Places;
  for (auto [Place, Block] : enumerate(F))
    Places[&Block] = Place;
  std::string Flow;
  raw_string_ostream OS(Flow);
  size_t Ways = 0;
  for (const Instruction &I : instructions(F)) {
    Ways += countWays(I);
    // A test that is turned round leaves the graph as it was.
    if (const auto *Test =
            countWays(I) ? dyn_cast<CmpInst>(I.getOperand(0)) : nullptr)
      OS << CmpInst::getPredicateName(Test->getPredicate());
    if (I.isTerminator())
      for (const BasicBlock *Next : successors(&I))
        OS << ' ' << Places[Next];
    if (I.isTerminator() || countWays(I))
      OS << '/' << countWays(I) << ';';
  }
  return {xxh3_64bits(Flow), std::vector<uint64_t>(Ways)};
}

bool passport::haveOneFlow(const BranchCounts &A, const BranchCounts &B) {
  return A.Flow == B.Flow && A.Taken.size() == B.Taken.size();
}

constexpr StringLiteral MarkerPrefix = "passport_way_";

bool passport::isMarkerName(StringRef Symbol) {
  return Symbol.starts_with(MarkerPrefix);
}

std::string passport::getMarkerName(StringRef Symbol, uint64_t Flow,
                                    size_t Way) {
  return MarkerPrefix.str() +
         utohexstr(xxh3_64bits(getStem(getKeyName(Symbol)))) + "_" +
         utohexstr(Flow) + "_" + utostr(Way);
}

static Function *makeMarker(Function &For, StringRef Name) {
  Module &M = *For.getParent();
  if (Function *Made = M.getFunction(Name))
    return Made;
  IRBuilder<> B(M.getContext());
  Function *Marker = Function::Create(FunctionType::get(B.getVoidTy(), false),
                                      GlobalValue::InternalLinkage, Name, M);
  Marker->setDoesNotThrow();
  // So that no linker folds it into another.
  Marker->setPrefixData(B.getInt64(xxh3_64bits(Name)));
  B.SetInsertPoint(BasicBlock::Create(M.getContext(), "", Marker));
  B.CreateRetVoid();
  return Marker;
}

void passport::addMarkers(Function &F) {
  uint64_t Flow = listBranches(F).Flow;
  size_t Way = 0;
  for (Instruction *Decision : listDecisions(F)) {
    SmallVector<Function *, 2> Markers(countWays(*Decision));
    for (Function *&Marker : Markers)
      Marker = makeMarker(F, getMarkerName(F.getName(), Flow, Way++));
    IRBuilder<> B(Decision);
    if (isa<SelectInst>(Decision)) {
      Value *Test = B.CreateFreeze(Decision->getOperand(0));
      B.CreateCall(Markers[0]->getFunctionType(),
                   B.CreateSelect(Test, Markers[0], Markers[1]));
      continue;
    }
    for (auto [I, Marker] : enumerate(Markers)) {
      // The edge of a computed goto cannot be split, so its target is counted.
      if (!isa<IndirectBrInst>(Decision))
        SplitCriticalEdge(Decision, I);
      B.SetInsertPoint(Decision->getSuccessor(I)->getFirstInsertionPt());
      B.CreateCall(Marker);
    }
  }
}

void passport::weighBranches(Function &F, const BranchCounts &Counted) {
  if (!haveOneFlow(Counted, listBranches(F)))
    return;
  ArrayRef<uint64_t> Rest = Counted.Taken;
  for (Instruction *Decision : listDecisions(F)) {
    ArrayRef<uint64_t> Own = Rest.take_front(countWays(*Decision));
    Rest = Rest.drop_front(Own.size());
    uint64_t Most = *max_element(Own), Scale = (Most >> 30) + 1;
    if (!Most)
      continue;
    // Another input may go a way that this one did not.
    SmallVector<uint32_t, 2> Weights;
    for (uint64_t Count : Own)
      Weights.push_back(uint32_t(Count / Scale) + 1);
    setBranchWeights(*Decision, Weights, /*IsExpected=*/false);
  }
}

constexpr StringLiteral Label = "branches=";

std::string passport::printBranches(const BranchCounts &Counted) {
  return Label.str() + utohexstr(Counted.Flow, /*LowerCase=*/true, 16) + ":" +
         join(map_range(Counted.Taken, toText<uint64_t>), ",");
}

std::optional<BranchCounts> passport::parseBranches(StringRef Word) {
  BranchCounts Counted;
  if (!Word.consume_front(Label) ||
      !fromHexText(Word.split(':').first, Counted.Flow))
    return std::nullopt;
  for (StringRef Count : split(Word.split(':').second, ','))
    if (!fromText(Count, Counted.Taken.emplace_back()))
      return std::nullopt;
  return Counted;
}
