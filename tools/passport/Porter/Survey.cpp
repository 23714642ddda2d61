#include "Porter/FilePort.h"
#include "Process/Parallel.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include <mutex>

using namespace llvm;
using namespace passport;
using namespace passport::porter;

enum State { Ported, Portable, NeedsPerson, Waiting };
constexpr const char *StateNames[] = {"ported", "portable", "needs-person",
                                      "waiting"};

static State stateOf(const PassOutcome &P) {
  if (!P.Refused)
    return P.WasPorted ? Ported : Portable;
  return P.Refused->WaitsFor.empty() ? NeedsPerson : Waiting;
}

static Expected<std::vector<std::string>> findSources(StringRef Folder) {
  std::vector<std::string> Paths;
  std::error_code EC;
  for (sys::fs::recursive_directory_iterator
           Entry(Folder, EC, /*follow_symlinks=*/false),
       End;
       !EC && Entry != End; Entry.increment(EC)) {
    if (!is_contained({".cpp", ".cc", ".cxx"},
                      sys::path::extension(Entry->path())))
      continue;
    Expected<std::string> Text = readFile(Entry->path());
    if (!Text)
      return Text.takeError();
    // Parsing is slow, and a file with a pass has one of these words.
    if (any_of(ArrayRef<StringRef>{"runOnMachineFunction", "runOnFunction",
                                   "runOnModule", "runOnLoop",
                                   "INITIALIZE_PASS", "::ID ="},
               [&](StringRef Word) { return StringRef(*Text).contains(Word); }))
      Paths.push_back(Entry->path());
  }
  if (EC)
    return fileError(Folder, EC);
  return Paths;
}

/// Among those that need a person, the analyses that most passes wait for come
/// first.
static void putInOrder(std::vector<PassOutcome> &Passes) {
  StringMap<int> Waiters;
  for (const PassOutcome &P : Passes)
    if (P.Refused)
      for (const std::string &Name : P.Refused->WaitsFor)
        ++Waiters[Name];
  auto Rank = [&](const PassOutcome &P) {
    return std::tuple(stateOf(P), -Waiters.lookup(P.Class), StringRef(P.Place),
                      StringRef(P.Class), StringRef(P.SourcePath));
  };
  sort(Passes, [&](const PassOutcome &A, const PassOutcome &B) {
    return Rank(A) < Rank(B);
  });

  std::vector<PassOutcome> Ordered;
  std::vector<bool> Taken(Passes.size());
  auto Take = [&](const auto &Self, size_t I) -> void {
    if (Taken[I])
      return;
    Taken[I] = true;
    if (const std::optional<Refusal> &Why = Passes[I].Refused)
      for (auto [J, Other] : enumerate(Passes))
        if (is_contained(Why->WaitsFor, Other.Class))
          Self(Self, J);
    Ordered.push_back(Passes[I]);
  };
  for (size_t I : seq(Passes.size()))
    Take(Take, I);
  Passes = std::move(Ordered);
}

/// Files that could not be read, with the reason.
using Failures = std::map<std::string, std::string>;

static void printText(ArrayRef<PassOutcome> Passes, const Failures &Unread,
                      raw_ostream &OS) {
  unsigned Counts[4] = {};
  for (const PassOutcome &P : Passes) {
    ++Counts[stateOf(P)];
    OS << absl::StrFormat("%-13s %-32s %s", StateNames[stateOf(P)], P.Class,
                          P.Refused ? P.Refused->Place : P.Place);
    if (P.Refused)
      OS << ": "
         << (P.Refused->WaitsFor.empty()
                 ? P.Refused->Reason
                 : "waits for " + join(P.Refused->WaitsFor, ", "));
    else if (StringRef(P.Place).rsplit(':').first != P.SourcePath)
      OS << ": port " << P.SourcePath;
    OS << '\n';
  }
  for (const auto &[Path, Why] : Unread)
    OS << absl::StrFormat("%-46s %s: %s\n", "not read", Path, Why);
  OS << Counts[Ported] << " ported, " << Counts[Portable] << " portable now, "
     << Counts[Waiting] << " waiting for an analysis, " << Counts[NeedsPerson]
     << " needing a person";
  if (!Unread.empty())
    OS << "; " << countOf(Unread.size(), "file") << " not read";
  OS << '\n';
}

static void printJSON(ArrayRef<PassOutcome> Passes, const Failures &Unread,
                      raw_ostream &OS) {
  constexpr const char *Units[] = {"machine", "function", "module", "other"};
  json::Array Rows, Files;
  for (const PassOutcome &P : Passes) {
    auto [File, Line] = StringRef(P.Place).rsplit(':');
    json::Object Row{
        {"class", P.Class},         {"name", toJSONText(P.Argument)},
        {"file", toJSONText(File)}, {"line", std::stoi(Line.str())},
        {"kind", Units[int(P.On)]}, {"status", StateNames[stateOf(P)]}};
    Row["source"] = toJSONText(P.SourcePath);
    if (P.Refused)
      Row["refusal"] = json::Object{{"kind", P.Refused->Kind},
                                    {"place", toJSONText(P.Refused->Place)},
                                    {"reason", toJSONText(P.Refused->Reason)},
                                    {"remedy", toJSONText(P.Refused->Remedy)},
                                    {"waits_for", P.Refused->WaitsFor}};
    Rows.push_back(std::move(Row));
  }
  for (const auto &[Path, Why] : Unread)
    Files.push_back(
        json::Object{{"file", toJSONText(Path)}, {"message", toJSONText(Why)}});
  OS << formatv("{0:1}\n",
                json::Value(json::Object{{"format", "passport-survey"},
                                         {"version", 1},
                                         {"passes", std::move(Rows)},
                                         {"unread", std::move(Files)}}));
}

Expected<bool> porter::printSurvey(StringRef Folder, const FlagSource &Flags,
                                   Style As, unsigned Jobs, bool AsJSON) {
  Expected<std::vector<std::string>> Paths = findSources(Folder);
  if (!Paths)
    return Paths.takeError();
  PortRequest Request{As, {}, /*IsAlone=*/false, /*IsSurvey=*/true};
  std::vector<PassOutcome> Passes;
  Failures Unread;
  std::mutex Lock;
  cantFail(runInParallel("surveying", Paths->size(), Jobs, [&](size_t I) {
    const std::string &Path = (*Paths)[I];
    Expected<CompileFlags> How = Flags.find(Path);
    ChangeSet Unused;
    Expected<FilePort> Port =
        How ? portFile(Path, *How, Request, Unused) : How.takeError();
    std::lock_guard Guard(Lock);
    if (!Port)
      Unread[Path] = toString(Port.takeError());
    else if (!Port->Errors.empty())
      Unread[Path] = findFirstError(Port->Errors);
    else
      append_range(Passes, Port->Passes);
    return Error::success();
  }));
  putInOrder(Passes);
  (AsJSON ? printJSON : printText)(Passes, Unread, outs());
  return Unread.empty();
}
