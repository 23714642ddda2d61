#include "Build/Account.h"
#include "Support/Diagnostics.h"
#include "Support/OptionTable.h"
#include "Tuning/TuningSource.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

/// Below this share of the file's gain, a user should know what to do.
constexpr double FairShare = 0.9;

static std::string nameCompilers() {
  return absl::StrFormat(
      "configure the build with CC=clang-%1$d, CXX=clang++-%1$d "
      "or FC=flang-%1$d",
      LLVM_VERSION_MAJOR);
}

static std::string describeMissedLTO(size_t Deferred) {
  return countOf(Deferred, "compilation") +
         " left code generation to an LTO link, and lld made none. GNU ld, "
         "gold "
         "and mold cannot load Passport: link with -fuse-ld=lld, under "
         "'passport "
         "build' too";
}

static std::string describeForeign(const FreshObjects::File &File) {
  return quote(File.Path) + " is from another compiler, " +
         quote(File.Compiler) + "; " +
         (StringRef(File.Compiler).starts_with("rustc")
              ? "give rustc -Clinker-plugin-lto -Clinker=clang-" +
                    itostr(LLVM_VERSION_MAJOR) + " -Clink-arg=-fuse-ld=lld"
              : nameCompilers());
}

static std::string describeUnreached(const FreshObjects::File &File) {
  return quote(File.Path) + " is from a compiler that Passport did not reach" +
         (File.Compiler.empty() ? "" : ", " + quote(File.Compiler)) +
         "; it must not be clang-cl, and the build must pass its environment "
         "on";
}

static void addIdentities(ArrayRef<std::string> Entries,
                          std::set<Tuning::Identity> &To) {
  for (StringRef Entry : Entries)
    if (uint64_t Hash = 0; to_integer(Entry.split(' ').second, Hash, 16))
      To.emplace(Entry.split(' ').first, Hash);
}

Account::Account(const AdvisedBuild &Build, const BuildOutcome &Outcome,
                 bool Saves)
    : Tuned(Build.getTuning()), Outcome(Outcome),
      AsksModel(any_of(Build.getOptions(),
                       [](StringRef Option) {
                         return Option == "-passport-default-release" ||
                                Option == "-passport-search" ||
                                (getOptionName(Option) ==
                                     "regalloc-enable-advisor" &&
                                 !Option.ends_with("=default"));
                       })),
      AsksNewPM(any_of(Build.getOptions(),
                       [](StringRef Option) {
                         return hasTrait(Option, OptionInfo::ChoosesManager);
                       })),
      Saves(Saves) {
  for (const BuildRecord &R : Outcome.Records) {
    Linked += R.Is == BuildRecord::Linked;
    Deferred += R.Is == BuildRecord::Deferred;
    CachedLinks += R.Is == BuildRecord::CachedLink;
    IdleLinks += R.Is == BuildRecord::IdleCachedLink;
    if (R.Is != BuildRecord::Compiled && R.Is != BuildRecord::Linked)
      continue;
    ++Compilations;
    Advised += R.Advised != 0;
    UnderNewPM += R.NewPM;
    Targets.insert(R.Target);
    for (auto Count :
         {&BuildRecord::Allocated, &BuildRecord::Modelled,
          &BuildRecord::Replayed, &BuildRecord::Alike, &BuildRecord::Changed,
          &BuildRecord::Absent, &BuildRecord::Advised, &BuildRecord::Untried,
          &BuildRecord::StockBytes, &BuildRecord::SavedBytes,
          &BuildRecord::Unsized})
      Sum.*Count += R.*Count;
    addIdentities(R.Entries, Replayed);
    addIdentities(R.Curbed, Curbed);
  }
}

std::string passport::tool::describeSaving(int64_t Saved, int64_t Stock) {
  return absl::StrFormat(
      "saved %d of the %d bytes that were compiled for size (%.1f%%)", Saved,
      Stock, 100 * double(Saved) / double(Stock));
}

std::string passport::tool::describeUnsized(size_t Functions) {
  return "left " + countOf(Functions, "function") +
         " alone, as no object file told the size that optsize asks about";
}

static raw_ostream &say() { return errs() << "passport: "; }
static raw_ostream &warn() { return WithColor::warning(errs(), "passport"); }

std::string Account::describeRetuning() const {
  // Tuning by the score refuses a file that was tuned by running.
  if (Tuned && Tuned->hasRun())
    return "tune it again with 'passport tune --build COMMAND --run COMMAND'";
  return "save it to an empty folder with --save, and tune again";
}

void Account::printReplay(const Tuning &File) const {
  size_t Entries = 0, Tried = 0;
  double Kept = 0, All = 0;
  for (const auto &[Function, Entry] : File.listDistinct()) {
    size_t IsReplayed = Replayed.count(Function);
    // Where every function has its own entry, a namesake's is for other code.
    auto Namesake = Replayed.lower_bound({Function.first, 0});
    if (!Entry->wasTried() ||
        (Entry->By == Evidence::Counts && !IsReplayed && !Sum.Changed &&
         !Sum.Alike && Namesake != Replayed.end() &&
         Namesake->first == Function.first))
      continue;
    ++Tried;
    Entries += IsReplayed;
    Kept += IsReplayed && !Curbed.count(Function) ? Entry->getGain() : 0;
    All += Entry->getGain();
  }
  say() << "replayed " << Entries << " of the tuning file's " << Tried
        << " entries";
  // Rounding must not hide a loss.
  if (All > 0)
    errs() << absl::StrFormat(", which hold %.1f%% of its gain",
                              Kept < All ? std::min(100 * Kept / All, 99.9)
                                         : 100);
  errs() << '\n';
  if (Sum.Alike || Sum.Changed || Sum.Absent)
    say() << "functions that differ from the file: " << Sum.Alike
          << " a little, replayed all the same; " << Sum.Changed
          << " too much; " << Sum.Absent << " not in it\n";
  if (!Curbed.empty())
    say() << "ignored a lever in " << countOf(Curbed.size(), "function")
          << ", where it could take away a tail call, a lowering or a fit; "
             "-Rpass-missed=passport-tuning names them\n";
  for (const std::string &Target : Targets)
    if (std::string Why = describeMismatch(File, Triple(Target)); !Why.empty())
      warn() << Why << '\n';
  if (Entries && Kept < FairShare * All && !isCached())
    warn() << "much of the gain is in entries that were not replayed; if this "
              "was a build from clean, "
           << describeRetuning() << '\n';
}

void Account::print() const {
  if (Sum.Allocated && (AsksModel || Tuned || Sum.Modelled))
    say() << "advised " << Sum.Advised << " of "
          << countOf(Sum.Allocated, "function") << ", in " << Advised << " of "
          << countOf(Compilations, "compilation") << '\n';
  if (int64_t Left = Sum.Modelled + Sum.Replayed - Sum.Advised)
    say() << "stock's way was chosen for " << countOf(Left, "function") << '\n';
  if (Sum.StockBytes)
    say() << describeSaving(Sum.SavedBytes, Sum.StockBytes) << '\n';
  if (Sum.Unsized)
    warn() << describeUnsized(Sum.Unsized) << '\n';
  if (Compilations && (AsksNewPM || UnderNewPM))
    say() << "the new pass manager ran " << UnderNewPM << " of "
          << countOf(Compilations, "compilation") << '\n';
  if (Compilations && Tuned)
    printReplay(*Tuned);

  if (Outcome.Hits.Recalled)
    say() << "ccache served " << countOf(Outcome.Hits.Recalled, "compilation")
          << ", counted as when first made\n";
  constexpr StringLiteral Uncounted =
      " code that was made with these same options, which is not counted\n";
  if (Outcome.Hits.Unknown)
    say() << "for " << countOf(Outcome.Hits.Unknown, "compilation")
          << ", ccache served" << Uncounted;
  if (CachedLinks)
    say() << "in " << countOf(CachedLinks, "link")
          << ", the ThinLTO cache may have served" << Uncounted;
  if (Outcome.Status || !explainFailure().empty())
    return;

  const FreshObjects &Fresh = Outcome.Fresh;
  if (!Compilations && !isCached())
    say() << "only configure's probes were compiled; build under 'passport "
             "build' too\n";
  if (missedLTO())
    warn() << describeMissedLTO(Deferred) << '\n';
  else if (Deferred && !Fresh.NotByLld.empty())
    warn() << quote(Fresh.NotByLld)
           << " was not linked by lld, so any LTO code "
           << "in it was not advised; link with -fuse-ld=lld\n";
  if (!Outcome.ForeignCompiler.empty())
    warn() << quote(Outcome.ForeignCompiler)
           << " is not of LLVM " LLVM_VERSION_STRING
              ", so what it compiled was not advised\n";
  else if (!Fresh.ForeignObject.Path.empty())
    warn() << describeForeign(Fresh.ForeignObject) << '\n';
  if (!Fresh.Unreached.Path.empty())
    warn() << describeUnreached(Fresh.Unreached) << '\n';
}

/// For a build in which no code is known to have been generated.
std::string Account::explainSilence() const {
  const FreshObjects &Fresh = Outcome.Fresh;
  if (IdleLinks)
    return "a ThinLTO cache served the link, and none of its code was advised; "
           "empty it to learn why";
  if (Deferred)
    return describeMissedLTO(Deferred);
  if (!Outcome.ForeignCompiler.empty())
    return "the build ran " + quote(Outcome.ForeignCompiler) +
           ", and Passport is for LLVM " LLVM_VERSION_STRING "; " +
           nameCompilers();
  if (!Fresh.Unreached.Path.empty())
    return describeUnreached(Fresh.Unreached);
  for (const FreshObjects::File &File :
       {Fresh.ForeignObject, Fresh.ForeignProgram})
    if (!File.Path.empty())
      return describeForeign(File);
  if (!Fresh.NotByLld.empty())
    return "nothing was rebuilt but for a link of " + quote(Fresh.NotByLld) +
           "; clean the build first, and with LTO, link with -fuse-ld=lld";
  if (Outcome.Probes)
    return "";
  return "nothing was rebuilt by LLVM " LLVM_VERSION_STRING
         "'s clang or flang; "
         "clean the build first, and if it uses another compiler, " +
         nameCompilers();
}

std::string Account::explainFailure() const {
  if (!AsksModel && !Tuned && !AsksNewPM && !Saves && !Sum.Modelled)
    return "nothing was asked for; give --release, --search, --tuning, "
           "--new-pm or --save";
  if (!Compilations && !isCached())
    return explainSilence();
  bool HasEntries = Tuned && !Tuned->Functions.empty();
  if (isCached() || Sum.StockBytes ||
      (HasEntries ? Sum.Replayed || Sum.Untried : Sum.Modelled) ||
      (!AsksModel && !HasEntries && (Saves || AsksNewPM)))
    return "";
  if (missedLTO())
    return describeMissedLTO(Deferred);
  if (!Sum.Allocated)
    return "no function reached the greedy allocator, as none does at -O0 or "
           "for a target without registers; build with -O1 or more";
  if (HasEntries || !AsksModel)
    return "no entry of the tuning file is for this build's code; " +
           describeRetuning();
  return "the model is not for " + quote(join(Targets, ", ")) +
         ", or the build's own flags choose another advisor; tuning works for "
         "any target";
}
