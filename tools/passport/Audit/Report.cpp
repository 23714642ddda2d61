#include "Audit/Report.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "Support/Words.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

/// How much of a difference is shown.
constexpr size_t MaxLines = 14, MaxWidth = 200;

StringRef Group::describeEffect() const {
  constexpr StringLiteral Words[] = {"only comments or labels differ",
                                     "only worse code", "may be wrong code",
                                     "llc fails"};
  return Words[Is.Effect];
}

static std::string takeFirstLines(StringRef Diff) {
  SmallVector<StringRef> Lines;
  Diff.rtrim().split(Lines, '\n');
  for (StringRef &Line : Lines)
    Line = Line.take_front(MaxWidth);
  return join(ArrayRef(Lines).take_front(MaxLines), "\n") + "\n";
}

void Report::group(ArrayRef<Case> Cases, ArrayRef<Outcome> Outcomes,
                   ArrayRef<std::string> Command, ArrayRef<std::string> Flags) {
  std::vector<std::pair<uint64_t, size_t>> BySize;
  for (auto [I, C] : enumerate(Cases))
    if (!Outcomes[I].Causes.empty())
      (void)sys::fs::file_size(C.Input, BySize.emplace_back(0, I).first);
  sort(BySize);
  for (size_t I : make_second_range(BySize))
    for (const Cause &Own : Outcomes[I].Causes) {
      auto G = find_if(Groups, [&](const Group &Each) {
        return Each.Is.Kind == Own.Kind && Each.Is.Pass == Own.Pass &&
               (!Own.Pass.empty() || Each.Is.Message == Own.Message);
      });
      if (G == Groups.end())
        G = Groups.insert(G, Group{Own, {}});
      G->Cases.push_back(&Cases[I]);
      G->Is.Effect = std::max(G->Is.Effect, Own.Effect);
      G->Alone += Outcomes[I].IsWhole && Outcomes[I].Causes.size() == 1;
    }
  for (Group &G : Groups) {
    const Case &Smallest = *G.Cases.front();
    std::vector<std::string> Words = Command;
    append_values(Words, Smallest.Input, "--");
    append_range(Words, concat<const std::string>(Smallest.Flags, Flags));
    if (Words.back() == "--")
      Words.pop_back();
    G.Repeat = joinForShell(Words);
    G.Is.Lines = takeFirstLines(G.Is.Lines);
  }
  auto Rank = [](const Group &G) {
    return std::tuple(G.Is.Kind == "unexplained", ~G.Cases.size(), ~G.Alone,
                      G.Is.Pass, G.Is.Kind, G.Is.Message);
  };
  sort(Groups,
       [&](const Group &A, const Group &B) { return Rank(A) < Rank(B); });
}

std::vector<std::vector<const TargetReport *>> Report::mergeTargets() const {
  auto IsSame = [](const Finding &A, const Finding &B) {
    return std::tie(A.Kind, A.Pass, A.Where) ==
           std::tie(B.Kind, B.Pass, B.Where);
  };
  std::vector<std::vector<const TargetReport *>> Merged;
  for (const TargetReport &T : Targets) {
    auto Like = find_if(Merged, [&](ArrayRef<const TargetReport *> Others) {
      const TargetReport &First = *Others.front();
      return !T.Printer.empty() && First.Printer == T.Printer &&
             llvm::equal(First.Findings, T.Findings, IsSame);
    });
    (Like == Merged.end() ? Merged.emplace_back() : *Like).push_back(&T);
  }
  return Merged;
}

std::string audit::listNames(ArrayRef<const TargetReport *> Targets) {
  return join(map_range(Targets, std::mem_fn(&TargetReport::Name)), ", ");
}

static void printTarget(raw_ostream &OS, ArrayRef<const TargetReport *> Alike) {
  const TargetReport &T = *Alike.front();
  OS << listNames(Alike) << ": ";
  if (T.Configurations.empty()) {
    OS << "no new pipeline\n";
    return;
  }
  OS << countOf(T.Findings.size(), "finding") << " in "
     << countOf(T.Configurations.size(), "configuration") << '\n';
  for (const Finding &F : T.Findings) {
    OS << "  " << left_justify(F.Kind, 12) << F.Pass
       << (F.Pass.empty() ? "" : ": ") << F.Message;
    if (!F.Where.empty())
      OS << " [" << F.Where << ']';
    OS << '\n';
  }
}

static void printGroup(raw_ostream &OS, const Group &G) {
  OS << G.Is.Kind << (G.Is.Pass.empty() ? "" : " " + quote(G.Is.Pass)) << ": "
     << countOf(G.Cases.size(), "test");
  if (G.Alone)
    OS << " (" << G.Alone << " with no other cause)";
  OS << "; " << G.describeEffect() << "\n  " << G.Is.Message
     << "\n  smallest: " << G.Cases.front()->getLabel() << '\n';
  for (StringRef Line : split(StringRef(G.Is.Lines).rtrim(), '\n'))
    OS << "    " << Line << '\n';
  OS << "  repeat: " << G.Repeat << "\n\n";
}

void Report::print(raw_ostream &OS) const {
  for (ArrayRef<const TargetReport *> Alike : mergeTargets())
    printTarget(OS, Alike);
  if (!Targets.empty() && !Groups.empty())
    OS << '\n';
  for (const Group &G : Groups)
    printGroup(OS, G);
}

json::Object Report::toJSON() const {
  json::Array Audited, Findings, Causes;
  for (const TargetReport &T : Targets) {
    Audited.push_back(json::Object{
        {"target", toJSONText(T.Name)},
        {"has_pipeline", !T.Configurations.empty()},
        {"configurations",
         json::Array(map_range(T.Configurations,
                               std::mem_fn(&Configuration::getLabel)))}});
    for (const Finding &F : T.Findings)
      Findings.push_back(json::Object{{"target", toJSONText(T.Name)},
                                      {"kind", F.Kind},
                                      {"pass", toJSONText(F.Pass)},
                                      {"message", toJSONText(F.Message)},
                                      {"where", F.Where},
                                      {"runs", json::Array(F.Runs)}});
  }
  constexpr StringLiteral Effects[] = {"comments", "worse", "may-be-wrong",
                                       "fails"};
  for (const Group &G : Groups)
    Causes.push_back(json::Object{
        {"kind", G.Is.Kind},
        {"pass", toJSONText(G.Is.Pass)},
        {"message", toJSONText(G.Is.Message)},
        {"effect", Effects[G.Is.Effect]},
        {"count", G.Cases.size()},
        {"alone", G.Alone},
        {"tests", json::Array(map_range(G.Cases,
                                        [](const Case *C) {
                                          return toJSONText(C->getLabel());
                                        }))},
        {"smallest", toJSONText(G.Cases.front()->getLabel())},
        {"diff", toJSONText(G.Is.Lines)},
        {"repeat", toJSONText(G.Repeat)}});
  return json::Object{{"llc", toJSONText(Llc)},
                      {"targets", std::move(Audited)},
                      {"findings", std::move(Findings)},
                      {"causes", std::move(Causes)}};
}

Expected<std::set<std::string>> audit::listFindings(const json::Object &JSON) {
  std::set<std::string> Lines;
  for (StringRef List : {"findings", "causes"}) {
    const json::Value *Entries = JSON.get(List);
    if (!Entries)
      continue;
    if (!Entries->getAsArray())
      return createStringError(quote(List) + " is not a list");
    for (const json::Value &Each : *Entries->getAsArray()) {
      json::Path::Root Root(List);
      json::ObjectMapper Entry(Each, Root);
      std::string Target = "tests", Kind, Pass, Where;
      std::vector<std::string> Tests;
      std::vector<int64_t> Runs;
      if (!Entry || !Entry.map("kind", Kind) ||
          !Entry.mapOptional("pass", Pass) ||
          !(List == "causes"
                ? Entry.mapOptional("tests", Tests)
                : Entry.map("target", Target) && Entry.map("where", Where) &&
                      Entry.map("runs", Runs)))
        return Root.getError();
      if (!Pass.empty() || Tests.empty() || Kind == "no-pipeline") {
        std::string Line = formatv("{0}: {1}", Target, Kind);
        if (!Pass.empty())
          Line += " " + quote(Pass);
        if (!Pass.empty() && Runs.size() == 2)
          Line += formatv(", {0} and {1} runs", Runs[0], Runs[1]);
        if (!Where.empty())
          Line += formatv(" [{0}]", Where);
        Lines.insert(Line);
        continue;
      }
      // With no pass to go by, one entry must not cover tests that come later.
      // Their folders and lines move.
      for (StringRef Test : Tests)
        Lines.insert(
            (sys::path::filename(Test).rsplit(':').first + ": " + Kind).str());
    }
  }
  return Lines;
}
