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
  void prepare(const Source &S, ArrayRef<LegacyPass> InHeader,
               ArrayRef<LegacyPass> Misshapen);
  PortedSource write(const Source &S, FilePort &Made);
  Overlay show(const PortedSource &Port, CompileFlags &Flags) const {
    return Around ? Around->show(Port, Flags) : Changes.getTexts();
  }
  std::string verify(const PortedSource &Port, const Overlay &Before,
                     CompileFlags Old);

  StringRef Name;
  const CompileFlags &How;
  const PortRequest &Request;
  ChangeSet Changes;
  std::string OldText = Changes.open(Name).Text;
  std::optional<Tree> Around = !Request.IsAlone && Request.As == Style::Upstream
                                   ? Tree::find(Name, Changes, Request.Backend)
                                   : std::nullopt;
  /// Whether the last reading only got the source ready for a port.
  bool MustReadAgain = false;
};
} // namespace

/// Takes one step towards a source whose passes can be ported.
void FilePorter::prepare(const Source &S, ArrayRef<LegacyPass> InHeader,
                         ArrayRef<LegacyPass> Misshapen) {
  if (!InHeader.empty()) {
    const LegacyPass &P = InHeader.front();
    MustReadAgain =
        Around && ((!P.IsAnalysis && Around->moveClasses(S, InHeader)) ||
                   Around->borrowHeader(S, P));
    return;
  }
  Draft Edits(S.Text);
  for (const LegacyPass &P : Misshapen)
    MustReadAgain |=
        separateVariants(S, P, Edits) || keepBaseArguments(S, P, Edits) ||
        passLateSetting(S, P, Edits) || usePrinterGetters(S, P, Edits);
  Changes.edit(S.Path, Edits);
}

std::vector<PortPlan> FilePorter::plan(const Source &S, FilePort &Made) {
  std::vector<PortPlan> Plans;
  std::vector<LegacyPass> InHeader, Misshapen;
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
    if (!Request.Keys.empty() &&
        llvm::none_of(Request.Keys, [&](StringRef Key) {
          return llvm::any_of(P.getFaces(), [&](const LegacyPass &Face) {
            return Face.hasKey(Key);
          });
        }))
      continue;

    std::optional<Refusal> Refused;
    if (P.IsPorted) {
      addOldTwin(S, P, Made.Twins);
      llvm::append_range(Made.Mends, mendTwin(S, P));
    } else if (Expected<PortPlan> Plan = planPort(S, P, Request.As)) {
      Plans.push_back(std::move(*Plan));
    } else {
      handleAllErrors(Plan.takeError(), [&](const Refusal &R) { Refused = R; });
    }
    if (Refused && !S.has(*P.Class) &&
        llvm::is_contained({"header", "analysis"}, Refused->Kind))
      InHeader.push_back(P);
    if (Refused &&
        llvm::is_contained({"inheritance", "constructor", "legacy-call"},
                           Refused->Kind))
      Misshapen.push_back(P);
    for (const LegacyPass &Face : P.getFaces())
      Made.Passes.push_back({Face.getName().str(), Face.Argument,
                             S.placeOf(Face.Class->getLocation()), P.On,
                             P.IsPorted, Refused, S.Name});
  }
  if (!Missed.empty())
    Changes.check(fileError(Name, "it has no pass " + quote(Missed.front()) +
                                      suggest(Missed.front(), Known)));
  prepare(S, InHeader, Misshapen);
  // The plans may be of a text that is gone.
  if (MustReadAgain || (Made.hasFailed() && !Request.IsSurvey))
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
  if (!Around)
    return Port;
  Around->declare(Port);
  Made.Header = Around->Header;
  const PortedPass *Next = Port.Passes.data();
  for (const PortPlan &Plan : Plans)
    for (const LegacyPass &Face : Plan.Pass.getFaces())
      addNewTwin(S, Plan, Face, *Next++, Port.Renames, Around->Header,
                 Made.Twins);
  return Port;
}

/// Returns the errors of the port, with or without NDEBUG.
std::string FilePorter::verify(const PortedSource &Port, const Overlay &Before,
                               CompileFlags Old) {
  CompileFlags New = How;
  Overlay After = show(Port, New);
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
  MustReadAgain = false;
  CompileFlags Old = How;
  Overlay Before = show(Port, Old);
  if (Error E = Changes.getError())
    return E;
  Made.Errors = compile(Name, Before, Old,
                        [&](const Source &S) { Port = write(S, Made); });
  if (Error E = Changes.getError())
    return E;
  std::string Faults = Port.Passes.empty() ? "" : verify(Port, Before, Old);
  // The first reading left out the bodies of the headers' functions.
  if (!Faults.empty())
    Made.Errors = compile(Name, Before, Old);
  for (PassOutcome &P : Made.Passes)
    if (!Faults.empty() && !P.WasPorted && !P.Refused)
      P.Refused.emplace("does-not-compile", P.Place,
                        "its port would not compile: " + findFirstError(Faults),
                        "change what that names, or port this pass by hand");
  if (Around && !Port.Passes.empty() && Faults.empty() && !Request.IsSurvey) {
    Around->returnHeader(Port);
    Around->connect(Port);
  }
  Made.Ported = std::move(Port.Passes);
  return Made;
}

static void addLaterReason(const FilePort &Later, StringRef Class,
                           Refusal &Why) {
  std::string Reason = findFirstError(Later.Errors);
  for (const PassOutcome &Again : Later.Passes)
    if (Again.Class == Class && Again.Refused) {
      Reason = Again.Refused->Reason;
      Why.WaitsFor = Again.Refused->WaitsFor;
    }
  if (!Reason.empty())
    Why.Reason += "; and with that mended, " + Reason;
}

Expected<FilePort> porter::portFile(StringRef Path, const CompileFlags &How,
                                    const PortRequest &Request,
                                    ChangeSet &Changes) {
  FilePorter Porter{Path, How, Request, Changes};
  Expected<FilePort> First = Porter.run();
  // If a source that was got ready is not ported, the first refusal stands:
  // only its line is in the user's text.
  while (First && Porter.MustReadAgain) {
    std::optional<FilePort> Next = expectedToOptional(Porter.run());
    if (!Next)
      break;
    if (Next->hasFailed()) {
      for (PassOutcome &P : First->Passes)
        if (P.Refused && !Porter.MustReadAgain)
          addLaterReason(*Next, P.Class, *P.Refused);
      continue;
    }
    for (PassOutcome &P : Next->Passes)
      for (const PassOutcome &Before : First->Passes)
        if (Before.Class == P.Class)
          P.Place = Before.Place;
    *First = std::move(*Next);
  }
  if (First && !First->hasFailed() && !Request.IsSurvey)
    Changes = std::move(Porter.Changes);
  return First;
}
