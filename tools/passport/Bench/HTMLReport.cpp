#include "Bench/Report.h"
#include "Bench/Summary.h"
#include "Plot/RatioPlot.h"
#include "Support/Markup.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;

constexpr const char *Head = R"(<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>passport bench</title>
<style>
:root { color-scheme: light dark; }
body { font: 15px/1.4 system-ui, sans-serif; max-width: 62em; margin: 2em auto; padding: 0 1em; }
h2 { margin-top: 1.8em; }
p { margin: .4em 0; }
.wide { overflow-x: auto; margin-bottom: .8em; }
table { border-collapse: collapse; width: 100%; font-variant-numeric: tabular-nums; }
th, td { padding: .15em .6em; text-align: right; white-space: nowrap; }
th { border-bottom: 1px solid; }
tr.first td { border-top: 1px solid #8884; }
.name { text-align: left; max-width: 30em; overflow: hidden; text-overflow: ellipsis; }
svg { width: 100%; min-width: 40em; }
rect:hover { fill: currentColor; }
</style>
<h1>passport bench</h1>
)";

/// How many of the greatest gains, and of the greatest losses, are named.
constexpr size_t Named = 5;

static void addCells(std::string &Page, const Table &T) {
  Page += "<div class='wide'><table>\n";
  for (auto [I, Cells] : enumerate(T.Rows)) {
    Page += Cells.front().empty() ? "<tr>" : "<tr class='first'>";
    for (auto [Column, Cell] : enumerate(Cells))
      absl::StrAppendFormat(&Page, "<%1$s%2$s>%3$s</%1$s>", I ? "td" : "th",
                            Column < T.NameColumns ? " class='name'" : "",
                            escapeMarkup(Cell));
    Page += "</tr>\n";
  }
  Page += "</table></div>\n";
  for (const std::string &Note : T.Notes)
    Page += "<p>" + escapeMarkup(Note) + "</p>\n";
}

static void addPlot(std::string &Page, ArrayRef<Change> Sorted) {
  std::vector<Bar> Bars;
  for (const Change &C : Sorted)
    Bars.push_back(
        {C.getRatio(), demangle(C.Old->Name) + ", in " + C.In->Name});
  Page +=
      "<div class='wide'>" +
      plotBars(
          "Score over stock",
          "Functions that changed, from the greatest gain to the greatest loss",
          Bars) +
      "</div>\n";
}

static Table tabulateExtremes(ArrayRef<Change> Sorted) {
  Table T;
  T.NameColumns = 2;
  T.Rows = {{"function", "module", "score", "spills", "reloads"}};
  for (auto [I, C] : enumerate(Sorted))
    if (C.isBetter() ? I < Named : I + Named >= Sorted.size())
      T.Rows.push_back(
          {demangle(C.Old->Name), C.In->Name,
           absl::StrFormat("%.4f", C.getRatio()),
           absl::StrFormat("%d to %d", C.Old->Spills, C.New->Spills),
           absl::StrFormat("%d to %d", C.Old->Reloads, C.New->Reloads)});
  return T;
}

static void addFunctions(std::string &Page, const Results &All,
                         const Outcome &Of) {
  CodeSummary S = summariseCode(All, Of);
  absl::StrAppendFormat(&Page,
                        "<h2>%s: each function's score, over stock</h2>\n"
                        "<p>%d better, %d worse and %d the same.</p>\n",
                        escapeMarkup(Of.Config.getLabel()), S.Better, S.Worse,
                        S.Functions - S.Better - S.Worse);
  std::vector<Change> Changes = listChanges(All, Of);
  erase_if(Changes,
           [](const Change &C) { return !C.isBetter() && !C.isWorse(); });
  if (Changes.empty())
    return;
  sort(Changes, [](const Change &A, const Change &B) {
    return std::make_tuple(A.getRatio(), A.In, A.Old) <
           std::make_tuple(B.getRatio(), B.In, B.Old);
  });
  addPlot(Page, Changes);
  addCells(Page, tabulateExtremes(Changes));
}

std::string bench::toPage(const Results &All) {
  std::string Page = Head;
  absl::StrAppendFormat(
      &Page,
      "<p>LLVM " LLVM_VERSION_STRING " <code>%s</code></p>\n"
      "<p>Stock's rows are amounts. The others are ratios over them, and lower "
      "is better.</p>\n",
      escapeMarkup(join(All.LlcFlags, " ") + All.BuildCommand));
  for (const Table &T : makeTables(All)) {
    Page += "<h2>" + escapeMarkup(T.Title) + "</h2>\n";
    addCells(Page, T);
  }
  for (const Outcome &Of : drop_begin(All.Outcomes))
    if (!All.Units.empty())
      addFunctions(Page, All, Of);
  return Page + "</html>\n";
}
