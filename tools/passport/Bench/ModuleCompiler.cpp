#include "Bench/ModuleCompiler.h"
#include "Run/Meters.h"
#include "llvm/Object/ObjectFile.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;

std::vector<std::string> ModuleCompiler::getCommand(const Unit &U,
                                                    const Configuration &Config,
                                                    StringRef Object) const {
  std::vector<std::string> Command = {Tools + (U.ByClang ? "/clang" : "/llc")};
  append_range(Command, U.Arguments);
  std::string Load = U.ByClang ? "-fpass-plugin=" : "-load-pass-plugin=";
  if (Config.NeedsPlugin || Config.NewPM || !Plugins.empty())
    Command.push_back(Load + Passport);
  for (const std::string &Plugin : Plugins)
    Command.push_back(Load + Plugin);

  std::vector<std::string> Flags = LlcFlags;
  append_range(Flags, Config.Flags);
  if (Config.NewPM)
    Flags.emplace_back("-passport-new-pm");
  for (const std::string &Flag : Flags) {
    if (U.ByClang)
      Command.emplace_back("-mllvm");
    Command.push_back(Flag);
  }
  append_values(Command, "-o", Object.str());
  if (!U.ByClang)
    append_values(Command, "-filetype=obj", "--", U.Path);
  return Command;
}

Error ModuleCompiler::score(const Unit &U, const Configuration &Config,
                            Compiled &Result) const {
  ScratchFile Scores;
  Configuration Reporting = Config;
  Reporting.NeedsPlugin = true;
  append_values(Reporting.Flags, "-passport-summary",
                "-passport-score=" + Scores.getPath());
  Expected<Output> Said = succeed(getCommand(U, Reporting, "/dev/null"));
  if (!Said)
    return Said.takeError();
  std::string Manager =
      Config.NewPM ? "the new pass manager" : "the legacy pass manager";
  if (!StringRef(Said->Errors).contains(Manager + " ran"))
    return createStringError(Manager + " did not run");

  Expected<std::vector<json::Object>> Records = Scores.readRecords();
  if (!Records)
    return Records.takeError();
  for (const json::Object &Record : *Records)
    Result.Functions.push_back(
        {Record.getString("function").value_or("").str(),
         Record.getNumber("score").value_or(0),
         uint64_t(Record.getInteger("spills").value_or(0)),
         uint64_t(Record.getInteger("reloads").value_or(0))});
  return Error::success();
}

Error ModuleCompiler::emit(const Unit &U, const Configuration &Config,
                           Compiled &Result) const {
  if (Error E = measurePeakKiB(getCommand(U, Config, Result.Object))
                    .moveInto(Result.PeakKiB))
    return E;
  auto File = object::ObjectFile::createObjectFile(Result.Object);
  if (!File)
    return createStringError("cannot read its object: " +
                             toString(File.takeError()));
  for (const object::SectionRef &Section : File->getBinary()->sections())
    if (Section.isText())
      Result.CodeBytes += Section.getSize();
  return Error::success();
}

Error ModuleCompiler::countInstructions(const Unit &U,
                                        const Configuration &Config,
                                        Compiled &Result) const {
  Expected<Counts> Total =
      count(getCommand(U, Config, "/dev/null"), Detail::Instructions);
  if (!Total)
    return Total.takeError();
  Result.Instructions = Total->Instructions;
  return Error::success();
}
