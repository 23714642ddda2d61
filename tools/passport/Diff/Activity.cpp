#include "Diff/Activity.h"
#include "Support/Diagnostics.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

std::vector<std::string> Activity::getFlags(StringRef Chosen,
                                            const ScratchFile &File) {
  if (Chosen.empty())
    return {"-passport-activity=" + File.getPath()};
  return {"-passport-activity=" + File.getPath(),
          "-passport-activity-passes=" + Chosen.str()};
}

Error Activity::read(const ScratchFile &File) {
  Expected<json::Object> Record = File.readLastRecord();
  if (!Record)
    return Record.takeError();
  HasCode = Record->getBoolean("has_code").value_or(false);
  if (const json::Object *Listed = Record->getObject("passes"))
    for (const auto &[Name, Value] : *Listed)
      if (const json::Object *Fields = Value.getAsObject())
        Passes[Name.str()] = {
            Fields->getInteger("ran").value_or(0),
            Fields->getInteger("changed").value_or(0),
            Fields->getBoolean("changed_globals").value_or(false),
            Fields->getBoolean("added").value_or(false)};
  return Error::success();
}

void Activity::add(const Activity &Other) {
  for (const auto &[Name, Theirs] : Other.Passes) {
    Counts &Own = Passes[Name];
    Own.Ran += Theirs.Ran;
    Own.Changed += Theirs.Changed;
    Own.ChangedGlobals |= Theirs.ChangedGlobals;
    Own.IsAdded |= Theirs.IsAdded;
  }
}

bool Activity::isVacuous() const {
  return !HasCode &&
         none_of(make_second_range(Passes), std::mem_fn(&Counts::hasActed));
}

Error Activity::checkRan(ArrayRef<std::string> Named) const {
  for (const auto &[Name, Of] : Passes)
    if (!Of.hasRun() && (Of.IsAdded || is_contained(Named, Name)))
      return createStringError(
          quote(Name) + " did not run on these inputs, with these flags" +
          (Named.empty() && Passes.size() > 1
               ? "; choose the passes to prove with --pass"
               : ""));
  return Error::success();
}

void Activity::print(raw_ostream &OS) const {
  for (const auto &[Name, Of] : Passes) {
    OS << quote(Name) << " ran in " << countOf(Of.Ran, "function")
       << ", and changed ";
    if (!Of.hasActed())
      OS << "none, so nothing was proved about it\n";
    else
      OS << Of.Changed
         << (Of.ChangedGlobals ? " and the module's globals\n" : "\n");
  }
}

json::Array Activity::toJSON() const {
  json::Array All;
  for (const auto &[Name, Of] : Passes)
    All.push_back(json::Object{{"pass", Name},
                               {"ran", Of.Ran},
                               {"changed", Of.Changed},
                               {"changed_globals", Of.ChangedGlobals}});
  return All;
}
