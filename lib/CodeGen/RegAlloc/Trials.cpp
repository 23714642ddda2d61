#include "RegAlloc/Trials.h"
#include "RegAlloc/FunctionFeatures.h"
#include "RegAlloc/Scoring.h"
#include "Support/Diagnostics.h"
#include "Support/Fingerprint.h"
#include "Support/OutputFile.h"
#include "passport/Score.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/Signals.h"
#include <sys/single_threaded.h>
#include <sys/wait.h>
#include <unistd.h>

using namespace llvm;
using namespace passport;

namespace {

struct Outcome {
  double Score = 0;
  uint64_t Size = 0;
};

class Trials final : public Picker {
public:
  Trials(std::shared_ptr<const Model> Policies, StringRef Path,
         const Registry &R)
      : Picker(std::move(Policies)), Path(Path), R(R) {}

  void end(MachineFunction &MF);
  Error finish() const { return appendOutput(Path, "", Lines); }

private:
  Policy decide(const MachineFunction &MF, const LiveIntervals &LIS,
                const MachineBlockFrequencyInfo &Frequencies) override;
  /// Returns twice: in the child, with nothing.
  Expected<std::optional<Outcome>> branch();

  std::string Path, Lines;
  const Registry &R;
  /// Of the function in hand. A neutral policy's outcome is the heuristic's.
  std::optional<json::Object> Record;
  std::vector<std::optional<Outcome>> Outcomes;
  /// In a child, where its outcome goes.
  std::optional<int> Parent;
};

struct EndTrial {
  static constexpr StringLiteral Name = TrialEndPass;
  static constexpr bool Mandatory = true;
  using Preserves = Analyses<AllAnalyses>;

  bool run(MachineFunction &MF, Picker &Tried) {
    static_cast<Trials &>(Tried).end(MF);
    return false;
  }
};

} // namespace

Expected<std::optional<Outcome>> Trials::branch() {
  if (!__libc_single_threaded)
    return createStringError("this process has threads, and so cannot fork");
  int Ends[2];
  if (pipe(Ends))
    return errorCodeToError(errnoAsErrorCode());
  pid_t Child = fork();
  if (Child == 0) {
    // A crash must not remove the parent's output.
    sys::unregisterHandlers();
    Parent = Ends[1];
    return std::nullopt;
  }
  std::error_code EC = Child < 0 ? errnoAsErrorCode() : std::error_code();
  close(Ends[1]);
  Outcome Result;
  ssize_t Got =
      sys::RetryAfterSignal(-1, read, Ends[0], &Result, sizeof Result);
  close(Ends[0]);
  if (EC)
    return errorCodeToError(EC);
  sys::RetryAfterSignal(-1, waitpid, Child, nullptr, 0);
  if (Got != sizeof Result)
    return createStringError("its allocation failed");
  return Result;
}

Policy Trials::decide(const MachineFunction &MF, const LiveIntervals &LIS,
                      const MachineBlockFrequencyInfo &Frequencies) {
  Record = json::Object{{"function", toJSONText(MF.getName())},
                        {"hash", utohexstr(fingerprint(MF), true, 16)},
                        {"features", measureFunction(MF, LIS, Frequencies)}};
  Outcomes.assign(Own ? Own->countPolicies() : 0, std::nullopt);
  for (auto [Index, Result] : enumerate(Outcomes)) {
    if (Own->isNeutral(Index))
      continue;
    if (Error E = branch().moveInto(Result))
      R.fail(createStringError("cannot try policy " + Twine(Index) +
                               " on function " + quote(MF.getName()) + ": " +
                               toString(std::move(E))));
    if (Parent)
      return {Own.get(), unsigned(Index)};
  }
  return {};
}

/// The callee-saved registers that the allocator chose to use.
static unsigned countSaves(const MachineFunction &MF) {
  MCRegister Link = MF.getSubtarget().getRegisterInfo()->getRARegister();
  return count_if(MF.getFrameInfo().getCalleeSavedInfo(), [&](const auto &S) {
    return S.getReg() != Link && !MF.getRegInfo().isReserved(S.getReg());
  });
}

void Trials::end(MachineFunction &MF) {
  if (!Record)
    return;
  Score Final = computeScore(MF);
  Outcome Here{Final.Value};
  for (const MachineBasicBlock &Block : MF)
    Here.Size += count_if(
        Block, [](const MachineInstr &MI) { return !MI.isMetaInstruction(); });
  if (Parent)
    _exit(MF.getProperties().hasFailedRegAlloc() ||
          write(*Parent, &Here, sizeof Here) < 0);

  json::Array Scores{Here.Score}, Sizes{Here.Size};
  for (const std::optional<Outcome> &Result : Outcomes) {
    Scores.emplace_back(Result.value_or(Here).Score);
    Sizes.emplace_back(Result.value_or(Here).Size);
  }
  json::Object Line = std::move(*Record);
  Record.reset();
  Line["scores"] = std::move(Scores);
  Line["sizes"] = std::move(Sizes);
  Line["spills"] = Final.Spills;
  Line["saves"] = countSaves(MF);
  raw_string_ostream(Lines) << json::Value(std::move(Line)) << '\n';
}

void passport::addTrials(Registry &R, std::shared_ptr<const Model> Policies,
                         StringRef Path) {
  R.addProvider<Picker>(
      [&R, Policies = std::move(Policies), Path = Path.str()](Module &) {
        return std::make_unique<Trials>(Policies, Path, R);
      });
  if (std::optional<Position> Point = findFinalPoint(R))
    R.addPass<EndTrial>(*Point);
}
