#include "Llc.h"
#include "Commands.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/Signals.h"

using namespace llvm;
using namespace passport::tool;

/// No subcommand can do anything without its scratch files.
static const ExitOnError OrQuit("passport: error: temporary file: ", Trouble);

ScratchFile::ScratchFile(StringRef Suffix) {
  OrQuit(
      errorCodeToError(sys::fs::createTemporaryFile("passport", Suffix, Path)));
  sys::RemoveFileOnSignal(Path);
}

ScratchFile::~ScratchFile() {
  (void)sys::fs::remove(Path);
  sys::DontRemoveFileOnSignal(Path);
}

std::string ScratchFile::read() const {
  return OrQuit(errorOrToExpected(MemoryBuffer::getFile(Path)))
      ->getBuffer()
      .str();
}

void ScratchFile::write(StringRef Bytes) const {
  OrQuit(writeToOutput(Path, [&](raw_ostream &OS) {
    OS << Bytes;
    return Error::success();
  }));
}

std::vector<json::Object> ScratchFile::readRecords() const {
  std::vector<json::Object> Records;
  std::string Text = read();
  for (StringRef Line : split(Text, '\n'))
    if (!Line.empty())
      Records.push_back(std::move(*OrQuit(json::parse(Line)).getAsObject()));
  return Records;
}

Expected<Output> passport::tool::execute(ArrayRef<std::string> Command) {
  ScratchFile Out, Errors;
  std::string Paths[] = {Out.getPath(), Errors.getPath()};
  std::string Why;
  bool CouldNotStart = false;
  int Status = sys::ExecuteAndWait(
      Command.front(), SmallVector<StringRef>(Command), /*Env=*/std::nullopt,
      {StringRef(), Paths[0], Paths[1]}, /*SecondsToWait=*/0,
      /*MemoryLimit=*/0, &Why, &CouldNotStart);
  if (CouldNotStart)
    return createStringError("cannot run " + quote(Command.front()) + ": " +
                             Why);
  return Output{Status, Out.read(), Errors.read()};
}

static StringRef nameOf(StringRef Flag) {
  return Flag.ltrim('-').split('=').first;
}

bool Llc::hasFlag(StringRef Name) const {
  return is_contained(map_range(Flags, nameOf), Name);
}

/// The flags, less those that only the new manager takes.
static std::vector<std::string> forLegacy(ArrayRef<std::string> Flags) {
  std::vector<std::string> Kept;
  while (!Flags.empty()) {
    const std::string &Flag = Flags.consume_front();
    StringRef Name = nameOf(Flag);
    if (Name == "passport-native" || Name == "passport-legacy") {
      if (!is_contained(Flag, '=') && !Flags.empty())
        Flags.consume_front();
    } else if (Name != "enable-new-pm" && Name != "passport-new-pm") {
      Kept.push_back(Flag);
    }
  }
  return Kept;
}

/// The line that says most about a failure: the pass that crashed, or else the
/// first error.
static std::string headlineOf(StringRef Errors) {
  SmallVector<StringRef> Lines;
  Errors.split(Lines, '\n', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef Line : Lines)
    if (Line.contains_insensitive("error") || Line.contains("Unknown command"))
      return Line.str();
  for (StringRef Line : reverse(Lines))
    if (size_t At = Line.find("Running pass"); At != StringRef::npos)
      return "crashed: " + Line.substr(At).str();
  return Lines.empty() ? "no message" : Lines.front().str();
}

Expected<Output> Llc::run(Manager Under, StringRef Input,
                          ArrayRef<std::string> Extra) const {
  bool New = Under == Manager::New;
  std::vector<std::string> Command = {Tools + "/llc",
                                      "-load-pass-plugin=" + Passport};
  for (const std::string &Plugin : Plugins)
    Command.push_back("-load-pass-plugin=" + Plugin);
  append_range(Command, New ? Flags : forLegacy(Flags));
  append_range(Command, Extra);
  append_values(Command, New ? "-passport-new-pm" : "-passport-new-pm=false",
                "-passport-summary", "-o", "-");
  // With no input, llc reads an empty module from its standard input.
  if (!Input.empty())
    append_values(Command, "--", Input.str());

  Expected<Output> Result = execute(Command);
  StringRef Name = New ? "the new pass manager" : "the legacy pass manager";
  if (!Result || (Result->Status == 0 &&
                  StringRef(Result->Errors).contains((Name + " ran").str())))
    return Result;
  return createStringError(
      (Input.empty() ? "" : quote(Input) + ": ") + "under " + Name + ": " +
      (Result->Status ? headlineOf(Result->Errors) : "llc compiled nothing"));
}

Expected<json::Object> Llc::getPlan(ArrayRef<std::string> Extra) const {
  ScratchFile Plan;
  std::vector<std::string> All = Extra;
  All.push_back("-passport-plan=" + Plan.getPath());
  if (Error E = run(Manager::New, "", All).takeError())
    return E;
  return std::move(Plan.readRecords().front());
}
