#include "Toolchain/CompileJob.h"
#include "Support/Diagnostics.h"
#include "Support/OptionTable.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"

using namespace llvm;
using namespace passport;

std::vector<std::string> Toolchain::getLoadingFlags(StringRef Host) const {
  std::vector<std::string> Words;
  for (const std::string &Plugin :
       concat<const std::string>(ArrayRef(Passport), Plugins)) {
    if (Host == "lld")
      Words.emplace_back("-mllvm");
    if (Host == "llc")
      Words.push_back("-load-pass-plugin=" + Plugin);
    else if (Host == "clang" || Host == "flang")
      Words.push_back("-fpass-plugin=" + Plugin);
    else if (Host == "lld")
      Words.push_back("-load=" + Plugin);
  }
  return Words;
}

StringRef passport::describe(Manager Which) {
  return Which == Manager::New ? "the new pass manager"
                               : "the legacy pass manager";
}

bool CompileJob::hasOption(StringRef Name) const {
  return is_contained(map_range(Options, getOptionName), Name);
}

CompileJob CompileJob::with(ArrayRef<std::string> MoreOptions) const {
  CompileJob Job = *this;
  append_range(Job.Options, MoreOptions);
  return Job;
}

CompileJob CompileJob::under(Manager Which) const {
  CompileJob Job = *this;
  Job.Under = Which;
  return Job;
}

CompileJob CompileJob::writing(StringRef Type, StringRef File) const {
  CompileJob Job = *this;
  Job.FileType = Type;
  Job.Output = File;
  return Job;
}

/// \p Options, less those that only the new manager takes.
static std::vector<std::string> forLegacy(ArrayRef<std::string> Options) {
  std::vector<std::string> Kept;
  while (!Options.empty()) {
    const std::string &Word = Options.consume_front();
    if (hasTrait(Word, OptionInfo::PlacesPasses)) {
      bool IsSwitch = findOption(Word)->ValueName.empty();
      if (!IsSwitch && !is_contained(Word, '=') && !Options.empty())
        Options.consume_front();
    } else if (!hasTrait(Word, OptionInfo::ChoosesManager)) {
      Kept.push_back(Word);
    }
  }
  return Kept;
}

std::vector<std::string> CompileJob::getCommand() const {
  StringRef Host = IsClang ? "clang" : "llc";
  // Clang's own -working-directory does not reach profiles or plugins.
  std::vector<std::string> Words =
      Folder.empty() ? std::vector<std::string>() : enter(Folder);
  Words.push_back(Program.empty() ? Tools.getPath(Host) : Program);
  // Clang's -cc1 must be the first, and llc knows no plugin's flag before it.
  std::vector<std::string> All = Options;
  if (IsClang)
    append_range(Words, Flags);
  else
    All.insert(All.begin(), Flags.begin(), Flags.end());
  if (!IsStock)
    append_range(Words, Tools.getLoadingFlags(Host));
  if (Under == Manager::Legacy)
    All = forLegacy(All);
  if (Under)
    append_values(All,
                  Under == Manager::New ? "-passport-new-pm"
                                        : "-passport-new-pm=false",
                  "-passport-summary");
  for (const std::string &Option : All) {
    if (IsClang)
      Words.emplace_back("-mllvm");
    Words.push_back(Option);
  }
  if (!IsClang && !FileType.empty())
    Words.push_back("-filetype=" + FileType);
  if (!Output.empty())
    append_values(Words, "-o", Output);
  if (!Input.empty())
    append_values(Words, "--", Input);
  return Words;
}

Expected<Output> CompileJob::run() const {
  Expected<passport::Output> Said = execute(getCommand(), Seconds);
  if (!Said)
    return Said;
  StringRef Errors = Said->Errors;
  auto Fail = [&](CompileError::Kind Is, const Twine &Why) {
    return make_error<CompileError>(
        Is, (Label + (Label.empty() ? "" : ": ") + Why).str(), Errors.str());
  };
  if (Said->TimedOut)
    return Fail(CompileError::Hang,
                "it did not end within " + Twine(Seconds) + " s");
  // Clang gives LLVM's fatal errors, such as "Cannot select", no stack dump.
  // Nor has the check of properties one, though it is an assertion.
  if (Said->Status)
    return Fail(
        Said->crashed() || Errors.contains("fatal error: error in backend") ||
                Errors.contains("MachineFunctionProperties check failed")
            ? CompileError::Crash
            : CompileError::Refusal,
        Said->getHeadline());
  if (Under && !Errors.contains((describe(*Under) + " ran").str()))
    return Fail(CompileError::Refusal,
                IsClang ? "clang compiled nothing" : "llc compiled nothing");
  return Said;
}

constexpr std::errc Crashed = std::errc::state_not_recoverable;

std::error_code CompileError::convertToErrorCode() const {
  return Is == Crash ? std::make_error_code(Crashed) : inconvertibleErrorCode();
}

Error Crashes::skip(Error E) {
  return handleErrors(std::move(E),
                      [&](std::unique_ptr<ErrorInfoBase> Failure) {
                        if (Failure->convertToErrorCode() != Crashed)
                          return Error(std::move(Failure));
                        std::scoped_lock Guard(Lock);
                        Messages.insert(Failure->message());
                        return Error(Error::success());
                      });
}

Error Crashes::report(size_t Attempts) const {
  if (any() && Messages.size() == Attempts)
    return createStringError(*Messages.begin());
  for (const std::string &Message : Messages)
    WithColor::warning(errs(), "passport")
        << "skipped a module that crashes the compiler: " << Message << '\n';
  return Error::success();
}

Expected<std::vector<std::string>>
passport::findInputs(ArrayRef<std::string> Paths, bool WithSources) {
  SmallVector<StringRef> Extensions = {".ll", ".bc", ".mir"};
  if (WithSources)
    append_values(Extensions, ".c", ".cc", ".cpp", ".cxx");
  std::vector<std::string> Inputs;
  for (const std::string &Path : Paths) {
    // Each input is read several times, so a pipe will not do.
    if (sys::fs::is_regular_file(Path)) {
      Inputs.push_back(Path);
      continue;
    }
    size_t First = Inputs.size();
    std::error_code EC;
    for (sys::fs::recursive_directory_iterator Entry(Path, EC), End;
         !EC && Entry != End; Entry.increment(EC))
      if (is_contained(Extensions, sys::path::extension(Entry->path())))
        Inputs.push_back(Entry->path());
    if (EC || Inputs.size() == First)
      return createStringError(
          quote(Path) + ": " +
          (EC ? EC.message() : "no .ll, .bc or .mir file is in this folder"));
    std::sort(Inputs.begin() + ptrdiff_t(First), Inputs.end());
  }
  return Inputs;
}
