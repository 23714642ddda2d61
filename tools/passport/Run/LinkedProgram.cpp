// The programs that Passport compiles and links itself: a workload, from its
// sources, or the user's modules.

#include "Corpus/Clang.h"
#include "Corpus/Corpus.h"
#include "Process/Parallel.h"
#include "Process/ScratchFile.h"
#include "Run/Meters.h"
#include "Run/Program.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

namespace {

class LinkedProgram final : public Program {
public:
  LinkedProgram(Workload Given, ProgramOptions Options);

  Error open() {
    return Work ? Error::success() : WorkFolder::open("").moveInto(Work);
  }
  /// With \p Profiled, an instrumented build first runs on the profiling input.
  Error makeModules(bool Profiled);
  Expected<std::string> build(const Configuration &Config, unsigned Number,
                              const std::optional<Rebuild> &Part) override;
  Expected<std::vector<std::string>> launch(unsigned Number,
                                            unsigned Layout) const override;

  Workload W;
  ProgramOptions Opts;
  /// If it is empty, the program runs with the workload's arguments.
  std::string ShellCommand;

private:
  Expected<std::vector<std::string>> compileSources(ArrayRef<std::string> Extra,
                                                    StringRef Suffix) const;
  Expected<std::string> makeProfile() const;
  /// Flags may be among the \p Objects.
  Error link(std::vector<std::string> Objects, StringRef Output) const;
  std::string getExecutable(unsigned Number, unsigned Layout) const;
};

} // namespace

LinkedProgram::LinkedProgram(Workload Given, ProgramOptions Options)
    : W(std::move(Given)), Opts(std::move(Options)) {
  Name = W.Name;
  Folder = W.Folder;
  Work = Opts.Work;
  std::vector<std::string> &Flags = Opts.Llc.Options;
  if (Opts.Layouts.value_or(0))
    Flags.insert(Flags.begin(), "-function-sections");
  Flags.insert(Flags.begin(), std::begin(WorkloadFlags),
               std::end(WorkloadFlags));
  append_range(Recipe,
               concat<const std::string>(W.Arguments, Flags,
                                         Opts.Llc.Tools.Plugins, W.LinkFlags));
}

/// Compiles each source to a file that ends in \p Suffix.
Expected<std::vector<std::string>>
LinkedProgram::compileSources(ArrayRef<std::string> Extra,
                              StringRef Suffix) const {
  std::vector<std::string> Files;
  for (auto [I, Source] : enumerate(W.Sources)) {
    std::vector<std::string> Arguments = {"-O2", "-fPIE", "-c"};
    append_range(Arguments, concat<const std::string>(W.CompileFlags, Extra));
    Files.push_back(Work->getPath(Name + "." + Twine(I) + Suffix));
    append_values(Arguments, "-o", Files.back(), Source);
    if (Error E = Clang{Opts.Llc.Tools, Folder}.run(Arguments).takeError())
      return E;
  }
  return Files;
}

Error LinkedProgram::link(std::vector<std::string> Objects,
                          StringRef Output) const {
  bool IsC = all_of(W.Sources, [](StringRef Source) {
    return sys::path::extension(Source) == ".c";
  });
  append_range(Objects, W.LinkFlags);
  // Valgrind gives up on debug information that is newer than itself.
  Objects.emplace_back("-Wl,--strip-debug");
  CompileJob Job{Opts.Llc.Tools, {}, /*IsClang=*/true,
                 Objects,        "", Output.str()};
  Job.IsStock = true;
  Job.Program = Job.Tools.getPath(IsC ? "clang" : "clang++");
  Job.Folder = Folder;
  Job.Label = "linking";
  return Job.run().takeError();
}

Expected<std::string> LinkedProgram::makeProfile() const {
  if (!W.ProfileArguments)
    return createStringError("it has no profile_arguments");
  std::string Instrumented = Work->getPath(Name + ".instrumented"),
              Profile = Work->getPath(Name + ".profdata");
  Expected<std::vector<std::string>> Inputs =
      compileSources({"-fprofile-generate"}, ".instrumented.o");
  if (!Inputs)
    return Inputs.takeError();
  Inputs->emplace_back("-fprofile-generate");
  if (Error E = link(*Inputs, Instrumented))
    return E;

  // The name of a kept folder might hold a pattern.
  ScratchFile Raw("profraw");
  std::vector<std::string> Command = enter(Folder);
  append_values(Command, "LLVM_PROFILE_FILE=" + makeAbsolute(Raw.getPath()),
                Instrumented);
  append_range(Command, *W.ProfileArguments);
  if (Error E = succeed(Command).takeError())
    return createStringError("the profiling run: " + toString(std::move(E)));
  if (Error E = succeed({Opts.Llc.Tools.getPath("llvm-profdata"), "merge", "-o",
                         Profile, Raw.getPath()})
                    .takeError())
    return E;
  return Profile;
}

Error LinkedProgram::makeModules(bool Profiled) {
  std::vector<std::string> Extra = {Opts.HasLTO ? "-flto" : "-emit-llvm"},
                           Files;
  if (Profiled) {
    Expected<std::string> Profile = makeProfile();
    if (!Profile)
      return Profile.takeError();
    Extra.push_back("-fprofile-use=" + *Profile);
  }
  if (Error E = compileSources(Extra, ".bc").moveInto(Files))
    return E;
  std::vector<std::string> Sources = W.Sources;
  if (Opts.HasLTO) {
    std::string Whole = Work->getPath(Name + ".lto.bc");
    append_values(Files, "-flto", "-O2", "-Wl,--lto-emit-llvm",
                  "--ld-path=" + Opts.Llc.Tools.getPath("ld.lld"));
    if (Error E = link(Files, Whole))
      return E;
    Files = {Whole};
    Sources = {"lto"};
  }
  for (auto [Source, File] : zip(Sources, Files)) {
    Modules.push_back({Name + "/" + Source, Name, Opts.Llc});
    Modules.back().Job.Input = File;
    Modules.back().Job.Label = quote(Source);
  }
  return Error::success();
}

// Names of one length give each program the same stack addresses.
std::string LinkedProgram::getExecutable(unsigned Number,
                                         unsigned Layout) const {
  auto InHex = [](unsigned N) {
    return "." + utohexstr(N, /*LowerCase=*/true, /*Width=*/2);
  };
  return Work->getPath(Name + InHex(Number) + (Layout ? InHex(Layout) : "") +
                       ".exe");
}

Expected<std::string> LinkedProgram::build(const Configuration &Config,
                                           unsigned Number,
                                           const std::optional<Rebuild> &Part) {
  std::vector<std::string> Objects(Modules.size());
  Error Failure = runInParallel("", Modules.size(), Opts.Jobs, [&](size_t I) {
    bool IsReused = Part && !is_contained(Part->Changed, I);
    Objects[I] = getObject(I, IsReused ? Part->Base : Number);
    return IsReused ? Error::success()
                    : Config.apply(Modules[I].Job)
                          .writing("obj", Objects[I])
                          .run()
                          .takeError();
  });
  for (unsigned Layout = 0; !Failure && Layout <= Opts.Layouts.value_or(0);
       ++Layout) {
    std::vector<std::string> Words = Objects;
    if (unsigned Seed = getLayoutSeed(Number, Layout))
      append_values(Words, "--ld-path=" + Opts.Llc.Tools.getPath("ld.lld"),
                    "-Wl,--shuffle-sections=.text*=" + utostr(Seed),
                    "-Wl,--randomize-section-padding=" + utostr(Seed));
    Failure = link(Words, getExecutable(Number, Layout));
  }
  if (Failure && !Part)
    return Failure;
  return toString(std::move(Failure));
}

Expected<std::vector<std::string>>
LinkedProgram::launch(unsigned Number, unsigned Layout) const {
  std::vector<std::string> Command = {getExecutable(Number, Layout)};
  if (!ShellCommand.empty())
    Command = {"/usr/bin/env", "PROGRAM=" + Command.front(), "/bin/sh", "-c",
               ShellCommand};
  append_range(Command, W.Arguments);
  return Command;
}

Expected<std::unique_ptr<Program>>
passport::makeProgram(const Workload &W, bool Profiled, ProgramOptions Opts) {
  auto Made = std::make_unique<LinkedProgram>(W, std::move(Opts));
  if (Error E = Made->open())
    return E;
  if (Error E = Made->makeModules(Profiled))
    return E;
  return Made;
}

Expected<std::unique_ptr<Program>>
passport::makeProgram(ArrayRef<std::string> Paths,
                      ArrayRef<std::string> LinkFlags, StringRef Run,
                      ProgramOptions Opts) {
  if (const auto *Path = find_if(Paths, CorpusDescription::isIn);
      Path != Paths.end())
    return fileError(*Path, "a corpus does not say how it is linked; tune its "
                            "build with --build");
  auto Made = std::make_unique<LinkedProgram>(
      Workload{"", ".", Paths, {}, LinkFlags, {}, std::nullopt},
      std::move(Opts));
  Made->ShellCommand = Run;
  Made->Recipe.insert(Made->Recipe.begin(), Run.str());
  if (Error E = Made->open())
    return E;
  if (Error E = findModules(Paths, Made->Opts.Llc).moveInto(Made->Modules))
    return E;
  return Made;
}
