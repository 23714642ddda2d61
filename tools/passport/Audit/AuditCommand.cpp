#include "Audit/Report.h"
#include "Diff/RunLines.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Support/OptionTable.h"
#include "Toolchain/Subcommand.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

static Subcommand::Action runAudit;
static Subcommand
    Command("audit",
            "Say what a backend's own new pipeline gets wrong, and why, as in: "
            "passport audit --llc=build/bin/llc -- -mtriple=x86_64",
            runAudit);
static CaseOptions Opts(Command, /*Watches=*/false);
static cl::opt<std::string>
    LlcPath("llc", cl::sub(Command), cl::value_desc("file"),
            cl::desc("The llc to audit, of any release (default: Passport's)"));
static cl::opt<std::string>
    KnownPath("known", cl::sub(Command), cl::value_desc("file"),
              cl::desc("Accept the findings that --json wrote to this file, "
                       "and fail on any other, or on one that has gone"));
static cl::opt<std::string> PagePath("html", cl::sub(Command),
                                     cl::value_desc("file"),
                                     cl::desc("Write a page as well"));

constexpr char Format[] = "passport-audit";

/// The flag that has llc run only a part of the pipeline, if there is one.
static Error checkOptions(const CompileJob &Given) {
  if (!Given.Tools.Plugins.empty())
    return createStringError("audit loads no plugin; 'diff' compares those");
  if (Opts.Lit && Opts.Paths.empty())
    return createStringError("--lit needs tests, or a folder of them");
  if (StringRef Name = findPartial(Given.Options); !Name.empty())
    return createStringError("audit compares whole pipelines; leave out -" +
                             Name);
  for (const std::string &Flag : Given.Options)
    if (hasTrait(Flag, OptionInfo::ChoosesManager))
      return createStringError("audit runs both managers; leave out " +
                               quote(Flag));
  // With its name forgotten, --html would take that of the first test.
  std::string Old = expectedToOptional(readText(PagePath)).value_or("");
  if (!Old.empty() && !StringRef(Old).starts_with_insensitive("<!DOCTYPE html"))
    return fileError(PagePath, "--html replaces only a page, and this is none");
  return PagePath.getNumOccurrences() ? checkWritable(PagePath)
                                      : Error::success();
}

static Expected<std::set<std::string>> readKnown() {
  Expected<json::Value> File = readJSON(KnownPath);
  const json::Object *Old = File ? File->getAsObject() : nullptr;
  if (!File)
    return createStringError(toString(File.takeError()) +
                             "; --known takes what audit --json wrote");
  if (!Old || textOf(*Old, "format") != Format)
    return fileError(KnownPath, "--known takes what audit --json wrote");
  if (Old->getInteger("version") != 1)
    return fileError(KnownPath, "this Passport reads only version 1");
  Expected<std::set<std::string>> Lines = listFindings(*Old);
  if (!Lines)
    return fileError(KnownPath, Lines.takeError());
  return Lines;
}

static Verdict judge(const Subject &Llc, const Case &C, Outcome &Kept) {
  Kept = inquire(Llc, C);
  Verdict V = std::move(Kept.Is);
  V.Fields["compiles"] = Kept.Compiles;
  V.Fields["causes"] =
      json::Array(map_range(Kept.Causes, [](const Cause &Own) -> json::Value {
        return json::Object{{"kind", Own.Kind}, {"pass", toJSONText(Own.Pass)}};
      }));
  return V;
}

static std::string summarise(const Report &Made, const Survey &All) {
  const unsigned *Counts = All.Counts;
  if (!Opts.Paths.empty())
    return (Twine(Counts[Verdict::Passed]) + " equal, " +
            Twine(Counts[Verdict::Failed]) + " different, " +
            Twine(Counts[Verdict::Trouble]) + " not compared")
        .str();
  size_t With = 0, Findings = 0;
  for (const TargetReport &T : Made.Targets)
    if (!T.Configurations.empty()) {
      ++With;
      Findings += T.Findings.size();
    }
  return utostr(With) + " of " + countOf(Made.Targets.size(), "target") +
         " with a new pipeline" +
         (With ? ", " + countOf(Findings, "finding") : "");
}

/// Adds to \p Fields and \p Text those of \p Lines that \p Others lack.
static bool reportSurplus(StringRef Word, const std::set<std::string> &Lines,
                          const std::set<std::string> &Others,
                          json::Object &Fields, std::string &Text) {
  json::Array Surplus;
  for (const std::string &Line : Lines)
    if (!Others.count(Line)) {
      Surplus.push_back(Line);
      Text += (Word + ": " + Line + "\n").str();
    }
  bool Any = !Surplus.empty();
  Fields[Word] = std::move(Surplus);
  return Any;
}

static Expected<Status> runAudit(const CompileJob &Given) {
  if (Error E = checkOptions(Given))
    return E;
  std::set<std::string> Known;
  if (Error E = KnownPath.getNumOccurrences() ? readKnown().moveInto(Known)
                                              : Error::success())
    return E;
  std::string Path =
      LlcPath.getNumOccurrences() ? LlcPath : Given.Tools.getPath("llc");
  std::unique_ptr<Subject> Llc;
  std::vector<Case> Cases;
  if (Error E = Subject::open(Path, Given.Options).moveInto(Llc))
    return E;
  if (Error E = Opts.findCases().moveInto(Cases))
    return E;
  for (Case &C : Cases)
    if (C.SkipReason.empty() && !findPartial(C.Flags).empty())
      C.SkipReason = "it runs only a part of the pipeline";

  Report Made{Path + ", " + Llc->Version, {}, {}};
  if (Error E = Cases.empty()
                    ? auditLists(*Llc, Opts.Jobs).moveInto(Made.Targets)
                    : checkReadable(*Llc))
    return E;
  bool RunsNothing =
      none_of(Cases, [](const Case &C) { return C.SkipReason.empty(); });
  Survey All(Opts, "equal", "different");
  std::vector<Outcome> Outcomes(Cases.size());
  All.run(
      "auditing", Cases,
      [&](size_t I) { return judge(*Llc, Cases[I], Outcomes[I]); },
      [&](size_t I, Verdict &V) {
        // Among thousands of lines, those that are not run are only counted.
        if (!Cases[I].SkipReason.empty() && !Opts.AsJSON && !RunsNothing)
          V.Message.clear();
      });
  if (!Cases.empty() && All.Counts[Verdict::Skipped] == Cases.size())
    return createStringError("every case was skipped, so nothing was compared");
  Made.group(Cases, Outcomes, {Command.Words.front(), "audit", "--llc=" + Path},
             Given.Options);

  json::Object Fields = Made.toJSON();
  std::set<std::string> Lines = cantFail(listFindings(Fields));
  bool Fails = !Lines.empty();
  std::string Changes;
  if (KnownPath.getNumOccurrences()) {
    Fails = reportSurplus("new", Lines, Known, Fields, Changes);
    Fails |= reportSurplus("gone", Known, Lines, Fields, Changes);
  }
  if (!Opts.AsJSON) {
    Made.print(outs());
    outs() << Changes;
  }
  All.finish(Format, summarise(Made, All), std::move(Fields));
  if (Error E = PagePath.getNumOccurrences()
                    ? writeFile(PagePath, Made.toPage(summarise(Made, All) +
                                                      All.describeRest()))
                    : Error::success())
    return E;
  if (All.Counts[Verdict::Trouble])
    return Trouble;
  return Fails ? Found : Clean;
}
