#include "Process/Llc.h"
#include "Plugin/OptionTable.h"
#include "Process/Crashes.h"
#include "Support/Diagnostics.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

bool Llc::hasFlag(StringRef Name) const {
  return is_contained(map_range(Flags, getOptionName), Name);
}

/// The flags, less those that only the new manager takes.
static std::vector<std::string> forLegacy(ArrayRef<std::string> Flags) {
  std::vector<std::string> Kept;
  while (!Flags.empty()) {
    const std::string &Flag = Flags.consume_front();
    if (hasTrait(Flag, OptionInfo::PlacesPasses)) {
      if (!is_contained(Flag, '=') && !Flags.empty())
        Flags.consume_front();
    } else if (!hasTrait(Flag, OptionInfo::ChoosesManager)) {
      Kept.push_back(Flag);
    }
  }
  return Kept;
}

StringRef passport::tool::describe(Manager Which) {
  return Which == Manager::New ? "the new pass manager"
                               : "the legacy pass manager";
}

bool passport::tool::hasRun(Manager Which, const Output &Result) {
  return StringRef(Result.Errors).contains((describe(Which) + " ran").str());
}

std::vector<std::string> Llc::getCommand(Manager Under, StringRef Input,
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

  if (!Input.empty())
    append_values(Command, "--", Input.str());

  return Command;
}

Expected<Output> Llc::run(Manager Under, StringRef Input,
                          ArrayRef<std::string> Extra) const {
  Expected<Output> Result = execute(getCommand(Under, Input, Extra));
  if (!Result || (Result->Status == 0 && hasRun(Under, *Result)))
    return Result;
  return compilerError(*Result, (Input.empty() ? "" : quote(Input) + ": ") +
                                    "under " + describe(Under) + ": " +
                                    (Result->Status ? Result->getHeadline()
                                                    : "llc compiled nothing"));
}

Expected<json::Object> Llc::getPlan(ArrayRef<std::string> Extra) const {
  ScratchFile Plan;
  std::vector<std::string> All = Extra;
  All.push_back("-passport-plan=" + Plan.getPath());
  if (Error E = run(Manager::New, "", All).takeError())
    return E;
  return Plan.readLastRecord();
}
