#include "Diff/Difference.h"
#include "Diff/Divergence.h"
#include "llvm/ADT/StringMap.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

namespace {
struct TracedFunction {
  std::string Name;
  /// Positions in the pipeline.
  std::vector<int64_t> Passes, Prints;

  // NOLINTNEXTLINE(llvm-prefer-static-over-anonymous-namespace): a friend.
  friend bool fromJSON(const json::Value &Value, TracedFunction &Out,
                       json::Path At) {
    json::ObjectMapper Fields(Value, At);
    return Fields && Fields.map("name", Out.Name) &&
           Fields.map("passes", Out.Passes) && Fields.map("prints", Out.Prints);
  }
};

struct Trace {
  std::vector<std::string> Passes;
  std::vector<TracedFunction> Functions;
  std::string Shown;

  History getHistory(const TracedFunction &F) const {
    History H{{}, F.Prints};
    for (int64_t Index : F.Passes)
      H.Passes.push_back(Passes[Index]);
    return H;
  }
};
} // namespace

/// \p Show is as -passport-trace-show takes it.
static Expected<Trace> trace(const Side &On, const Case &C, StringRef Show) {
  ScratchFile File;
  std::vector<std::string> Flags = {"-passport-trace=" + File.getPath()};
  if (!Show.empty())
    Flags.push_back("-passport-trace-show=" + Show.str());
  if (Error E = On.run(C, Flags).takeError())
    return E;
  Expected<json::Object> Last = File.readLastRecord();
  if (!Last)
    return Last.takeError();

  json::Value Record = std::move(*Last);
  json::Path::Root Root;
  json::ObjectMapper Fields(Record, Root);
  Trace T;
  if (Fields.map("passes", T.Passes) && Fields.map("functions", T.Functions) &&
      Fields.map("shown", T.Shown))
    return T;
  return Root.getError();
}

static Error show(const Side &On, const Case &C, const std::string &Point,
                  std::string &Text) {
  Expected<Trace> T = trace(On, C, Point);
  if (T)
    Text = std::move(T->Shown);
  return T.takeError();
}

Expected<Difference> passport::tool::explainByTraces(const Side &Left,
                                                     const Side &Right,
                                                     const Case &C,
                                                     bool WithTexts) {
  Trace L, R;
  if (Error E = trace(Left, C, "").moveInto(L))
    return E;
  if (Error E = trace(Right, C, "").moveInto(R))
    return E;
  StringMap<const TracedFunction *> OnRight;
  for (const TracedFunction &F : R.Functions)
    OnRight[F.Name] = &F;

  // Lasting differences first, then the earliest pass, then the first function.
  Difference D;
  std::optional<std::pair<bool, int64_t>> Best;
  std::string First, LeftPoint, RightPoint;
  for (const TracedFunction &F : L.Functions) {
    const TracedFunction *Other = OnRight.lookup(F.Name);
    std::optional<Divergence> Where =
        Other ? findDivergence(L.getHistory(F), R.getHistory(*Other))
              : std::nullopt;
    if (!Where)
      continue;
    if (Where->Lasts)
      D.Functions.push_back(F.Name);
    std::pair Rank(!Where->Lasts, F.Passes[Where->LeftAt]);
    if (Best && *Best <= Rank)
      continue;
    Best = Rank;
    First = F.Name;
    D.Pass = Where->Pass;
    D.RightPass = Where->RightPass;
    LeftPoint = std::to_string(F.Passes[Where->LeftAt]) + ":" + F.Name;
    RightPoint = std::to_string(Other->Passes[Where->RightAt]) + ":" + F.Name;
  }
  if (!Best)
    return D;
  erase(D.Functions, First);
  D.Functions.insert(D.Functions.begin(), First);
  if (Error E =
          WithTexts ? show(Left, C, LeftPoint, D.LeftText) : Error::success())
    return E;
  if (Error E = WithTexts ? show(Right, C, RightPoint, D.RightText)
                          : Error::success())
    return E;
  return D;
}
