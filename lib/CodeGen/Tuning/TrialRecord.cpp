#include "Tuning/TrialRecord.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;

json::Value passport::toJSON(const TrialRecord &R) {
  json::Object Line;
  if (!R.Key.first.empty())
    Line = json::Object{{"function", toJSONText(R.Function)},
                        {"key", R.Key.first},
                        {"hash", utohexstr(R.Key.second)}};
  if (R.Code)
    Line["shape"] = printShape(*R.Code);
  if (!R.Target.empty())
    Line["target"] = toJSONText(R.Target);
  if (R.LacksPIC)
    Line["lacks_pic"] = true;
  if (!R.Features.empty())
    Line["features"] = R.Features;
  if (R.Calls)
    Line["calls"] = *R.Calls;
  if (!R.Scores.empty()) {
    Line["scores"] = R.Scores;
    Line["executed"] = R.Executed;
    Line["sizes"] = R.Sizes;
    Line["spills"] = R.Spills;
    Line["saves"] = R.Saves;
  }
  if (R.Worth != Stake::Much)
    Line["stake"] = int(R.Worth);
  if (const std::optional<SizeOutcome> &Size = R.Size)
    Line["size"] = json::Array{Size->Winner.Policy, Size->Winner.Levers,
                               Size->Before, Size->After, Size->ModuleGain};
  return Line;
}

bool passport::fromJSON(const json::Value &Value, TrialRecord &R,
                        json::Path Path) {
  json::ObjectMapper O(Value, Path);
  std::string Hash = "0", Code;
  int Worth = int(Stake::Much);
  std::vector<int64_t> Size;
  if (!O || !O.mapOptional("shape", Code) || !O.mapOptional("stake", Worth) ||
      !O.mapOptional("size", Size))
    return false;
  if (Size.size() == 5)
    R.Size = {
        {unsigned(Size[0]), LeverSet(Size[1])}, Size[2], Size[3], Size[4]};
  R.Worth = Stake(std::clamp(Worth, 0, int(Stake::Much)));
  R.Code = parseShape(Code);
  return O.mapOptional("target", R.Target) &&
         O.mapOptional("lacks_pic", R.LacksPIC) &&
         O.mapOptional("function", R.Function) &&
         O.mapOptional("key", R.Key.first) && O.mapOptional("hash", Hash) &&
         to_integer(Hash, R.Key.second, 16) &&
         O.mapOptional("features", R.Features) && O.map("calls", R.Calls) &&
         O.mapOptional("scores", R.Scores) &&
         O.mapOptional("executed", R.Executed) &&
         O.mapOptional("sizes", R.Sizes) && O.mapOptional("spills", R.Spills) &&
         O.mapOptional("saves", R.Saves) &&
         all_equal({R.Scores.size(), R.Executed.size(), R.Sizes.size()});
}

Expected<std::vector<TrialRecord>> passport::readTrialRecords(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  std::vector<TrialRecord> Records;
  for (StringRef Line : split(*Text, '\n')) {
    std::optional<json::Value> Value = expectedToOptional(parseJSON(Line));
    json::Path::Root Root;
    if (TrialRecord R;
        Value && fromJSON(*Value, R, Root) && !R.Key.first.empty())
      Records.push_back(std::move(R));
  }
  return Records;
}
