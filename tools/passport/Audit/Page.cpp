// The report as one page, with no script and nothing to fetch.

#include "Audit/Report.h"
#include "Support/Markup.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

constexpr char Head[] = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<title>Passport audit</title>
<style>
:root { color-scheme: light dark; --line: #8884 }
body { font: 15px/1.45 system-ui, sans-serif; max-width: 70em; margin: 2em auto; padding: 0 1em }
table { border-collapse: collapse; margin: 1em 0 }
th, td { padding: .15em .7em; border-bottom: 1px solid var(--line); text-align: left }
.count { text-align: right; white-space: nowrap }
.passes td:nth-child(-n+2), code, pre { font: 13px/1.5 ui-monospace, monospace; overflow-wrap: anywhere }
pre { padding: .7em; background: #8881; white-space: pre-wrap }
summary { cursor: pointer }
.missing, .placeholder { background: #e003 }
.added, .doubled, .moved { background: #fa03 }
.unmatched { background: #88f3 }
.none { color: #888 }
</style>
<h1>The new pipeline beside the legacy one</h1>
)";

constexpr Fate Faults[] = {Fate::Missing, Fate::Placeholder, Fate::Added,
                           Fate::Doubled, Fate::Moved,       Fate::Unmatched};

using Backends = ArrayRef<std::vector<const TargetReport *>>;

static std::string tabulateProgress(Backends All) {
  std::string Page = "<h2>How far each target has come</h2>\n"
                     "<table><tr><th>Target<th colspan=2>Legacy passes in "
                     "their place";
  for (Fate F : Faults)
    Page += "<th>" + nameOf(F).str();
  std::string Without;
  for (auto [I, Alike] : enumerate(All)) {
    const TargetReport &T = *Alike.front();
    std::string Names = escapeMarkup(listNames(Alike));
    const Configuration *Usual = T.getUsual();
    if (!Usual || !Usual->Passes) {
      Without +=
          absl::Substitute("\n<tr class=none><td>$0<td colspan=8>$1", Names,
                           escapeMarkup(T.Findings.front().Message));
      continue;
    }
    size_t Same = 0, Total = 0;
    for (const Row &R : Usual->Passes->Rows) {
      Same += R.Is == Fate::Same;
      Total += R.Legacy.has_value();
    }
    Page += absl::Substitute(
        "\n<tr><td><a href='#target$0'>$1</a><td><progress value=$2 "
        "max=$3></progress><td class=count>$2 of $3",
        I, Names, Same, Total);
    for (Fate F : Faults)
      Page += "<td class=count>" +
              utostr(count_if(T.Findings, [&](const Finding &Each) {
                return Each.Kind == nameOf(F);
              }));
  }
  return Page + Without +
         "\n</table>\n<p>The bars are for one configuration, at -O2 unless "
         "another level was given. The findings are of all.</p>\n";
}

static std::string tabulatePasses(const Alignment &A) {
  std::string Page = "<table class=passes><tr><th>Legacy<th>New<th>";
  for (const Row &R : A.Rows)
    Page += absl::Substitute("\n<tr class=$0><td>$1<td>$2<td>$3",
                             nameOf(R.Is).str(),
                             R.Legacy ? escapeMarkup(R.Pass) : "",
                             R.New ? escapeMarkup(A.New[*R.New].Text) : "",
                             R.Is == Fate::Same ? ""
                                                : nameOf(R.Is).str() + ": " +
                                                      escapeMarkup(R.Message));
  return Page + "\n</table>";
}

static std::string
showTarget(size_t Number, ArrayRef<const TargetReport *> Alike, bool IsOpen) {
  const TargetReport &T = *Alike.front();
  std::string Page = absl::Substitute("<h2 id=target$0>$1</h2>\n<table>",
                                      Number, escapeMarkup(listNames(Alike)));
  for (const Finding &F : T.Findings)
    Page += absl::Substitute(
        "\n<tr><td class=$0>$0<td><code>$1</code><td>$2<td>$3", F.Kind,
        escapeMarkup(F.Pass), escapeMarkup(F.Message), F.Where);
  Page += "\n</table>\n";
  // Many configurations have the same two pipelines.
  std::vector<std::tuple<std::string, std::string, bool>> Tables;
  for (const Configuration &Config : T.Configurations) {
    if (!Config.Passes)
      continue;
    std::string Table = tabulatePasses(*Config.Passes);
    auto Same = find_if(
        Tables, [&](const auto &Each) { return std::get<0>(Each) == Table; });
    auto &[Own, Labels, IsUsual] =
        Same == Tables.end() ? Tables.emplace_back(Table, "", false) : *Same;
    Labels += (Labels.empty() ? "" : ", ") + Config.getLabel();
    IsUsual |= &Config == T.getUsual();
  }
  for (const auto &[Table, Labels, IsUsual] : Tables)
    Page += absl::Substitute(
        "<details$0><summary>Both pipelines$1</summary>$2</details>\n",
        IsUsual && IsOpen ? " open" : "", Labels.empty() ? "" : ": " + Labels,
        Table);
  return Page;
}

static std::string showGroup(const Group &G) {
  std::string Lines;
  for (StringRef Line : split(StringRef(G.Is.Lines).rtrim(), '\n'))
    Lines += escapeMarkup(join(split(Line, '\t'), "  ")) + '\n';
  return absl::Substitute(
      "<h3>$0 <code>$1</code></h3>\n<p>Tests: $2; $3. Why: $4.<br>The smallest "
      "is <code>$5</code>.</p>\n<pre>$6</pre>\n<pre>$7</pre>\n",
      G.Is.Kind, escapeMarkup(G.Is.Pass), G.Cases.size(),
      G.describeEffect().str(), escapeMarkup(G.Is.Message),
      escapeMarkup(G.Cases.front()->getLabel()), Lines, escapeMarkup(G.Repeat));
}

std::string Report::toPage(StringRef Summary) const {
  std::string Page =
      Head + ("<p>" + escapeMarkup(Llc) + "<br>" + Summary.str() + "</p>\n");
  std::vector<std::vector<const TargetReport *>> All = mergeTargets();
  if (!All.empty())
    Page += tabulateProgress(All);
  if (!Groups.empty())
    Page += "<h2>Why tests differ</h2>\n";
  for (const Group &G : Groups)
    Page += showGroup(G);
  for (auto [I, Alike] : enumerate(All))
    if (!Alike.front()->Configurations.empty())
      Page += showTarget(I, Alike, /*IsOpen=*/All.size() == 1);
  return Page + "</html>\n";
}
