#include "Porter/FilePort.h"
#include "Porter/Read/HiddenCode.h"
#include "Porter/Tree/Tree.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

namespace {
struct FilePorter {
  Expected<FilePort> run();
  std::vector<PortPlan> plan(const Source &S, FilePort &Made);
  PortedSource write(const Source &S, FilePort &Made);
  Error verify(const PortedSource &Port, const Overlay &Before);

  StringRef Name;
  const CompileFlags &How;
  const PortRequest &Request;
  ChangeSet Changes;
  std::string OldText = Changes.open(Name).Text;
  std::optional<Tree> Around = !Request.IsAlone && Request.As == Style::Upstream
                                   ? Tree::find(Name, Changes)
                                   : std::nullopt;
  /// Whether a class has come from a header since the source was first read.
  bool HasMovedClass = false;
};
} // namespace

std::vector<PortPlan> FilePorter::plan(const Source &S, FilePort &Made) {
  std::vector<PortPlan> Plans;
  bool HadMovedClass = HasMovedClass;
  std::vector<std::string> Known, Missed = Request.Only;
  for (const LegacyPass &P : findPasses(S)) {
    ArrayRef<LegacyPass> Faces =
        P.Variants.empty() ? ArrayRef(P) : ArrayRef(P.Variants);
    size_t Before = Missed.size();
    for (const LegacyPass &Face : Faces) {
      Known.push_back(Face.Argument);
      llvm::erase(Missed, Face.Argument);
      llvm::erase(Missed, Face.getName());
    }
    if (!Request.Only.empty() && Missed.size() == Before)
      continue;

    std::optional<Refusal> Refused;
    if (!P.IsPorted) {
      if (Expected<PortPlan> Plan = planPort(S, P, Request.As))
        Plans.push_back(std::move(*Plan));
      else
        handleAllErrors(Plan.takeError(),
                        [&](const Refusal &R) { Refused = R; });
    }
    if (Refused && Refused->Kind == "header" && Around && !HasMovedClass)
      HasMovedClass = Around->moveClass(S, P);
    for (const LegacyPass &Face : Faces)
      Made.Passes.push_back({Face.getName().str(), Face.Argument,
                             S.placeOf(Face.Class->getLocation()), P.On,
                             P.IsPorted, Refused, S.Name});
  }
  if (!Missed.empty())
    Changes.check(fileError(Name, "it has no pass " + quote(Missed.front()) +
                                      suggest(Missed.front(), Known)));
  // After a move, the plans are of a text that is gone.
  if (HasMovedClass != HadMovedClass || (Made.isRefused() && !Request.IsSurvey))
    Plans.clear();
  return Plans;
}

PortedSource FilePorter::write(const Source &S, FilePort &Made) {
  std::vector<PortPlan> Plans = plan(S, Made);
  if (Plans.empty())
    return {};
  if (Request.WillProve)
    Made.ForProof = writeForProof(S, Plans, OldText, Changes);
  auto FindName = [&](const PortedPass &P) {
    return Around ? Around->findName(P) : "";
  };
  PortedSource Port =
      writePort(S, Plans, Around ? NameFinder(FindName) : nullptr, Changes);
  llvm::append_range(Changes.Notes, describeHiddenCode(S));
  if (Around)
    Around->declare(Port);
  return Port;
}

/// Compiles the port with and without NDEBUG.
Error FilePorter::verify(const PortedSource &Port, const Overlay &Before) {
  Overlay After = Changes.getTexts();
  CompileFlags Old = How, New = How;
  if (Around)
    std::tie(After, *New.Flags.emplace(New.Flags.begin())) = Around->show(Port);
  if (Error E = checkCompiles(Name, After, New))
    return E;
  // Code that is for debug builds alone may have been all that used a name.
  Old.IsRelease = New.IsRelease = true;
  if (!StringRef(OldText).contains("NDEBUG"))
    return Error::success();
  Error E = checkCompiles(Name, After, New);
  if (E && errorToBool(checkCompiles(Name, Before, Old))) {
    consumeError(std::move(E));
    return Error::success();
  }
  return E;
}

Expected<FilePort> FilePorter::run() {
  FilePort Made;
  PortedSource Port;
  Overlay Before = Around ? Around->show(Port).first : Changes.getTexts();
  if (Error E = Changes.getError())
    return E;
  if (Error E = parse(Name, Before, How,
                      [&](const Source &S) { Port = write(S, Made); }))
    return E;
  if (Error E = Changes.getError())
    return E;
  if (Port.Passes.empty())
    return Made;

  std::optional<std::string> Fault;
  if (Error Other =
          handleErrors(verify(Port, Before),
                       [&](const CompileErrors &E) { Fault = E.getFirst(); }))
    return Other;
  // The first reading left out the bodies of the headers' functions.
  if (Error E = Fault ? checkCompiles(Name, Before, How) : Error::success())
    return E;
  for (PassOutcome &P : Made.Passes)
    if (Fault && !P.WasPorted && !P.Refused)
      P.Refused.emplace("does-not-compile", P.Place,
                        "its port would not compile: " + *Fault,
                        "change what that names, or port this pass by hand");
  if (Around && !Fault && !Request.IsSurvey)
    Around->connect(Port);
  return Made;
}

Expected<FilePort> porter::portFile(StringRef Path, const CompileFlags &How,
                                    const PortRequest &Request,
                                    ChangeSet &Changes) {
  FilePorter Porter{Path, How, Request, Changes};
  Expected<FilePort> First = Porter.run();
  // If the moved class is not ported, the first refusal stands: only its line
  // is in the user's text.
  if (std::optional<FilePort> Second = First && Porter.HasMovedClass
                                           ? expectedToOptional(Porter.run())
                                           : std::nullopt;
      Second && !Second->isRefused()) {
    for (PassOutcome &P : Second->Passes)
      for (const PassOutcome &Before : First->Passes)
        if (Before.Class == P.Class)
          P.Place = Before.Place;
    *First = std::move(*Second);
  }
  if (First && !First->isRefused() && !Request.IsSurvey)
    Changes = std::move(Porter.Changes);
  return First;
}
