#include "Audit/Subject.h"
#include "Support/Diagnostics.h"
#include "Support/OptionTable.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Program.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

constexpr unsigned Patience = 60;

/// The legacy manager says what a pass requires only as it runs it, and some
/// run only on loops.
constexpr char ProbeText[] = R"(define void @probe() {
  br label %Loop
Loop:
  br i1 undef, label %Loop, label %End
End:
  ret void
}
)";

Expected<std::unique_ptr<Subject>> Subject::open(StringRef Path,
                                                 ArrayRef<std::string> Flags) {
  ErrorOr<std::string> Program =
      Path.empty() ? std::make_error_code(std::errc::invalid_argument)
                   : sys::findProgramByName(Path);
  if (!Program)
    return createStringError("--llc: " + quote(Path) + " is not on the PATH");
  Expected<Output> Said = execute({*Program, "--version"}, Patience);
  if (!Said)
    return Said.takeError();

  auto Made = std::make_unique<Subject>();
  auto [About, Targets] = StringRef(Said->Out).split("Registered Targets:");
  for (StringRef Line : split(Targets, '\n'))
    if (Line.contains(" - "))
      Made->Targets.emplace_back(getToken(Line).first);
  size_t At = About.find("LLVM version");
  if (At == StringRef::npos || Made->Targets.empty())
    return createStringError("--llc takes an llc, and " + quote(Path) +
                             " does not list its version and targets");
  Expected<Output> Help = execute({*Program, "--help-hidden"}, Patience);
  if (!Help)
    return Help.takeError();
  if (!StringRef(Help->Out).contains("-enable-new-pm"))
    return createStringError(quote(Path) + " has no -enable-new-pm, and so no "
                                           "new pipeline to audit");
  Made->Version = About.substr(At).split('\n').first.trim();
  CompileJob &Job = Made->Llc.Job;
  Job.Program = *Program;
  Job.Options = Flags;
  Job.IsStock = true;
  Made->Probe.write(ProbeText);
  return Made;
}

Expected<Output> Subject::run(Manager Under, const Case &C,
                              ArrayRef<std::string> Extra) const {
  Side On = Llc;
  On.Job.Label = ("under " + describe(Under)).str();
  // Crashes are common here, and naming their frames is slow.
  On.Job.Options.emplace_back("-disable-symbolication");
  if (Under == Manager::New)
    On.Job.Options.emplace_back("-enable-new-pm");
  return On.run(C, Extra);
}

Expected<Output> Subject::probe(Manager Under, ArrayRef<std::string> Flags,
                                ArrayRef<std::string> Extra) const {
  return run(Under, {Probe.getPath(), 0, {}, "", Patience},
             to_vector(concat<const std::string>(Flags, Extra)));
}

Expected<Pipeline> Subject::listLegacy(ArrayRef<std::string> Flags) const {
  std::vector<std::string> Listing = getListingFlags(/*Details=*/true);
  Listing.emplace_back("-filter-print-funcs=nothing");
  Expected<Output> Said = probe(Manager::Legacy, Flags, Listing);
  if (!Said)
    return Said.takeError();
  return parseLegacy(Said->Errors);
}

void Subject::markAids(Pipeline &Legacy, ArrayRef<std::string> Target) const {
  std::scoped_lock Guard(Lock);
  auto [Entry, IsNew] = Probed.try_emplace(Target);
  if (IsNew)
    Entry->second = expectedToOptional(listLegacy(Target)).value_or(Pipeline());
  for (const Step &Known : Entry->second)
    for (Step &S : Legacy)
      S.IsAid |= Known.IsAid && Known.Name == S.Name;
}

bool Subject::lacksPipeline(StringRef Errors) {
  return Errors.contains("buildCodeGenPipeline is not overridden");
}

std::optional<std::string> Subject::ask(std::vector<std::string> Flags) const {
  std::scoped_lock Guard(Lock);
  auto [Answer, IsNew] = Answers.try_emplace(Flags);
  if (!IsNew)
    return Answer->second;
  CompileJob Job = Llc.Job;
  Job.Options = std::move(Flags);
  Job.Options.emplace_back("-disable-symbolication");
  Job.Input = Empty.getPath();
  Job.Seconds = Patience;
  if (std::optional<Output> Said = expectedToOptional(Job.run()))
    Answer->second = Said->Out;
  return Answer->second;
}

std::string Subject::spellNew(ArrayRef<std::string> Target,
                              StringRef Name) const {
  std::vector<std::string> Flags = Target;
  append_values(Flags, "-passes=" + Name.str(), "-print-pipeline-passes");
  Pipeline Steps = expectedToOptional(parseNew(ask(Flags).value_or("")))
                       .value_or(Pipeline());
  auto Own = find_if(Steps, [](const Step &S) { return !S.IsImplied; });
  return Own == Steps.end() ? "" : Own->Name;
}

bool Subject::hasLegacyPass(ArrayRef<std::string> Target,
                            StringRef Name) const {
  std::vector<std::string> Flags = Target;
  Flags.push_back("-stop-after=" + Name.str());
  return ask(Flags).has_value();
}

std::optional<StringRef> audit::findFlag(ArrayRef<std::string> Flags,
                                         StringRef Name) {
  std::optional<StringRef> Value;
  for (auto [I, Flag] : enumerate(Flags))
    if (StringRef(Flag).starts_with('-') && getOptionName(Flag) == Name)
      Value = is_contained(Flag, '=') || I + 1 == Flags.size()
                  ? StringRef(Flag).split('=').second
                  : StringRef(Flags[I + 1]);
  return Value;
}

std::string audit::getErrors(Error &E) {
  std::string Errors;
  E = handleErrors(std::move(E), [&](std::unique_ptr<CompileError> Own) {
    Errors = Own->Errors;
    return Error(std::move(Own));
  });
  return Errors;
}
