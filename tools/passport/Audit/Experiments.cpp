#include "Audit/Experiments.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Bitcode/BitcodeReader.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

Compiled Experiments::compile(Manager Under, ArrayRef<std::string> Flags,
                              std::optional<StringRef> Code) {
  ++Compiles;
  Case On = C;
  std::optional<ScratchFile> File;
  if (Code) {
    File.emplace("mir").write(*Code);
    On.Input = File->getPath();
    On.Flags.emplace_back("-x=mir");
  }
  Expected<Output> Said = Llc.run(Under, On, Flags);
  if (Said)
    return {std::move(Said->Out), std::move(Said->Errors)};
  Error E = Said.takeError();
  std::string Log = getErrors(E);
  Verdict V;
  V.fail(std::move(E));
  return {"", std::move(Log), V.Message, V.Is};
}

Compiled Experiments::compileWithout(Manager Under, ArrayRef<std::string> Off,
                                     std::vector<std::string> Flags) {
  append_values(Flags, "-filetype=asm", "-asm-verbose");
  if (!Off.empty())
    Flags.push_back("-opt-disable=" + join(Off, ","));
  Compiled Side = compile(Under, Flags);
  Side.Off = Off;
  return Side;
}

Error Experiments::trace(Manager Under, Compiled &Side, StringRef Without) {
  if (Side.Traced == Function && Without.empty())
    return Error::success();
  std::vector<std::string> Off = Side.Off;
  if (!Without.empty())
    Off.push_back(Without.str());
  Compiled Again =
      compileWithout(Under, Off,
                     Under == Manager::New ? Trace::getNewFlags(Function)
                                           : Trace::getLegacyFlags(Function));
  if (Under == Manager::Legacy && Again.failed())
    return createStringError("the legacy pipeline fails when it is watched, "
                             "or without an optional pass");
  if (Without.empty() && Again.Code != Side.Code)
    return createStringError("the output under " + describe(Under) +
                             " changes when it is watched");
  if (Rows.empty()) {
    if (Error E = parseLegacy(Again.Log).moveInto(LegacySteps))
      return E;
    std::vector<std::string> Target = getTargetFlags();
    Llc.markAids(LegacySteps, Target);
    Rows = Alignment(LegacySteps, NewSteps, Llc, Target).Rows;
  }
  Again.Traced = Function;
  Again.Seen = Under == Manager::New
                   ? Trace::readNew(Again.Log, NewSteps, Function)
                   : Trace::readLegacy(Again.Log, LegacySteps);
  Again.Log.clear();
  Side = std::move(Again);
  return Error::success();
}

std::set<std::string> Experiments::findModifiers() {
  return readModifiers(
      compileWithout(Manager::Legacy, Legacy.Off, {"-debug-pass=Executions"})
          .Log,
      Function);
}

/// As -stop-before takes it. The managers count a pass's runs from 0 and 1.
std::string Experiments::spellPlace(Manager Under, const Row &R) const {
  bool IsNew = Under == Manager::New;
  ArrayRef<Step> Steps = IsNew ? NewSteps : LegacySteps;
  size_t At = (IsNew ? R.New : R.Legacy).value_or(0);
  const Step &Own = Steps[At];
  return Own.Name + "," +
         utostr(IsNew + count_if(Steps.take_front(At), [&](const Step &S) {
                  return S.Name == Own.Name && S.On == Own.On;
                }));
}

Snapshot Experiments::restart(const Row &R) {
  size_t At = R.New.value_or(0);
  std::string Place = spellPlace(Manager::New, R);
  Compiled Stopped =
      compileWithout(Manager::New, New.Off, {"-stop-before=" + Place});
  std::vector<std::string> Flags = Trace::getNewFlags(Function);
  Flags.push_back("-start-before=" + Place);
  return Trace::readNew(compile(Manager::New, Flags, Stopped.Code).Log,
                        NewSteps, Function, At)
      .getBefore(At + 1);
}

const Row *Experiments::findStop(size_t At) const {
  // TargetPassConfig adds these behind the back of -stop-after.
  for (const Row &R : reverse(Rows))
    if (R.Is == Fate::Same && R.New && R.Legacy && *R.New < At &&
        NewSteps[*R.New].On == Step::Machine &&
        LegacySteps[*R.Legacy].HasDump &&
        !is_contained({"stack-frame-layout", "machineverifier"}, R.Pass))
      return &R;
  return nullptr;
}

Compiled Experiments::stopAfter(const Row &R) {
  return compileWithout(Manager::Legacy, Legacy.Off,
                        {"-stop-after=" + spellPlace(Manager::Legacy, R)});
}

Compiled Experiments::startAfter(Manager Under, const Row &R, StringRef Code) {
  return compile(Under, {"-start-after=" + spellPlace(Under, R)}, Code);
}

std::vector<std::string> Experiments::getTargetFlags() const {
  auto Flags =
      to_vector(concat<const std::string>(C.Flags, Llc.getJob().Options));
  std::string Text = expectedToOptional(readFile(C.Input)).value_or("");
  std::string Own = expectedToOptional(getBitcodeTargetTriple({Text, C.Input}))
                        .value_or(StringRef(Text)
                                      .split("target triple = \"")
                                      .second.split('"')
                                      .first.str());
  // Only the architecture decides which passes llc knows.
  return {"-mtriple=" +
              findFlag(Flags, "mtriple").value_or(Own).split('-').first.str(),
          "-march=" + findFlag(Flags, "march").value_or("").str()};
}
