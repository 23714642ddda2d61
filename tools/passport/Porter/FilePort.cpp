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
  std::string verify(const PortedSource &Port, const Overlay &Before);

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
    size_t Before = Missed.size();
    for (const LegacyPass &Face : P.getFaces()) {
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
    for (const LegacyPass &Face : P.getFaces())
      Made.Passes.push_back({Face.getName().str(), Face.Argument,
                             S.placeOf(Face.Class->getLocation()), P.On,
                             P.IsPorted, Refused, S.Name});
  }
  if (!Missed.empty())
    Changes.check(fileError(Name, "it has no pass " + quote(Missed.front()) +
                                      suggest(Missed.front(), Known)));
  // After a move, the plans are of a text that is gone.
  if (HasMovedClass != HadMovedClass || (Made.hasFailed() && !Request.IsSurvey))
    Plans.clear();
  return Plans;
}

PortedSource FilePorter::write(const Source &S, FilePort &Made) {
  std::vector<PortPlan> Plans = plan(S, Made);
  if (Plans.empty())
    return {};
  if (Request.WillProve) {
    ChangeSet Apart = Changes;
    PortedSource Whole = writePort(S, Plans, /*InTree=*/nullptr, Apart);
    Changes.check(Apart.getError());
    Made.ForProof = {S.Path, OldText, Apart.open(Name).Text, Whole.Passes,
                     findOptions(S)};
  }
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

/// Returns the errors of the port, with or without NDEBUG.
std::string FilePorter::verify(const PortedSource &Port,
                               const Overlay &Before) {
  Overlay After = Changes.getTexts();
  CompileFlags Old = How, New = How;
  if (Around)
    std::tie(After, *New.Flags.emplace(New.Flags.begin())) = Around->show(Port);
  std::string Errors = compile(Name, After, New);
  if (!Errors.empty() || !StringRef(OldText).contains("NDEBUG"))
    return Errors;
  // Code that is for debug builds alone may have been all that used a name.
  for (CompileFlags *Each : {&Old, &New})
    Each->Flags.emplace_back("-DNDEBUG");
  Errors = compile(Name, After, New);
  return Errors.empty() || compile(Name, Before, Old).empty() ? Errors : "";
}

Expected<FilePort> FilePorter::run() {
  FilePort Made;
  PortedSource Port;
  Overlay Before = Around ? Around->show(Port).first : Changes.getTexts();
  if (Error E = Changes.getError())
    return E;
  Made.Errors = compile(Name, Before, How,
                        [&](const Source &S) { Port = write(S, Made); });
  if (Error E = Changes.getError())
    return E;
  std::string Faults = Port.Passes.empty() ? "" : verify(Port, Before);
  // The first reading left out the bodies of the headers' functions.
  if (!Faults.empty())
    Made.Errors = compile(Name, Before, How);
  for (PassOutcome &P : Made.Passes)
    if (!Faults.empty() && !P.WasPorted && !P.Refused)
      P.Refused.emplace("does-not-compile", P.Place,
                        "its port would not compile: " + findFirstError(Faults),
                        "change what that names, or port this pass by hand");
  if (Around && !Port.Passes.empty() && Faults.empty() && !Request.IsSurvey)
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
      Second && !Second->hasFailed()) {
    for (PassOutcome &P : Second->Passes)
      for (const PassOutcome &Before : First->Passes)
        if (Before.Class == P.Class)
          P.Place = Before.Place;
    *First = std::move(*Second);
  }
  if (First && !First->hasFailed() && !Request.IsSurvey)
    Changes = std::move(Porter.Changes);
  return First;
}
