#include "Run/WorkloadBuild.h"
#include "Process/Clang.h"
#include "Run/Meters.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

static Error explain(const Twine &Doing, Error E) {
  return E ? createStringError(Doing + ": " + toString(std::move(E)))
           : Error::success();
}

/// Compiles each source to a file that ends in \p Suffix.
static Expected<std::vector<std::string>>
compileSources(const Workload &W, ArrayRef<std::string> Extra, StringRef Suffix,
               StringRef Tools, const WorkFolder &Work) {
  std::vector<std::string> Files;
  for (auto [I, Source] : enumerate(W.Sources)) {
    std::vector<std::string> Arguments = {"-O2", "-fPIE", "-c"};
    append_range(Arguments, W.CompileFlags);
    append_range(Arguments, Extra);
    Files.push_back(Work.getPath(W.Name + "." + Twine(I) + Suffix));
    append_values(Arguments, "-o", Files.back(), Source);
    if (Error E =
            Clang{Tools.str() + "/clang", W.Folder}.run(Arguments).takeError())
      return E;
  }
  return Files;
}

Error passport::link(const Workload &W, ArrayRef<std::string> Objects,
                     StringRef Program, StringRef Tools) {
  bool IsC = all_of(W.Sources, [](StringRef Source) {
    return sys::path::extension(Source) == ".c";
  });
  std::vector<std::string> Arguments = Objects;
  append_range(Arguments, W.LinkFlags);
  // Valgrind gives up on debug information that is newer than itself.
  append_values(Arguments, "-Wl,--strip-debug", "-o", Program.str());
  Clang Driver{Tools.str() + (IsC ? "/clang" : "/clang++"), W.Folder};
  return explain("linking", Driver.run(Arguments).takeError());
}

static Expected<std::string> makeProfile(const Workload &W, StringRef Tools,
                                         const WorkFolder &Work) {
  if (!W.ProfileArguments)
    return createStringError("it has no profile_arguments");
  std::string Program = Work.getPath(W.Name + ".instrumented"),
              Profile = Work.getPath(W.Name + ".profdata");
  Expected<std::vector<std::string>> Inputs =
      compileSources(W, {"-fprofile-generate"}, ".instrumented.o", Tools, Work);
  if (!Inputs)
    return Inputs.takeError();
  Inputs->emplace_back("-fprofile-generate");
  if (Error E = link(W, *Inputs, Program, Tools))
    return E;

  // The name of a kept folder might hold a pattern.
  ScratchFile Raw("profraw");
  std::vector<std::string> Command = enter(W.Folder);
  append_values(Command, "LLVM_PROFILE_FILE=" + makeAbsolute(Raw.getPath()),
                Program);
  append_range(Command, *W.ProfileArguments);
  if (Error E = succeed(Command).takeError())
    return explain("the profiling run", std::move(E));
  if (Error E = succeed({Tools.str() + "/llvm-profdata", "merge", "-o", Profile,
                         Raw.getPath()})
                    .takeError())
    return E;
  return Profile;
}

Expected<std::vector<std::string>>
passport::makeBitcode(const Workload &W, bool Profiled, StringRef Tools,
                      const WorkFolder &Work) {
  std::vector<std::string> Extra = {"-emit-llvm"};
  if (Profiled) {
    Expected<std::string> Profile = makeProfile(W, Tools, Work);
    if (!Profile)
      return Profile.takeError();
    Extra.push_back("-fprofile-use=" + *Profile);
  }
  return compileSources(W, Extra, ".bc", Tools, Work);
}
