#include "Bench/Report.h"
#include "Bench/Summary.h"
#include "Support/Diagnostics.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Demangle/Demangle.h"
#include "llvm/Support/raw_ostream.h"
#include <cmath>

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
svg { width: 100%; min-width: 40em; font-size: 12px; }
text { fill: currentColor; }
.gain { fill: #2b83c6; }
.loss { fill: #d55e00; }
rect:hover { fill: currentColor; }
.grid { stroke: #8884; }
.axis { stroke: currentColor; }
</style>
<h1>passport bench</h1>
)";

constexpr double Left = 52, Right = 892, Top = 10, Bottom = 210;
/// How many of the greatest gains, and of the greatest losses, are named.
constexpr size_t Named = 5;

/// A name may hold any bytes, markup among them.
static std::string escape(StringRef Name) {
  std::string Text = toJSONText(Name), HTML;
  std::replace_if(
      Text.begin(), Text.end(),
      [](unsigned char C) { return C < ' ' || C == 0x7F; }, '?');
  raw_string_ostream OS(HTML);
  printHTMLEscaped(Text, OS);
  return HTML;
}

static void addCells(std::string &Page, const Table &T) {
  Page += "<div class='wide'><table>\n";
  for (auto [I, Cells] : enumerate(T.Rows)) {
    Page += Cells.front().empty() ? "<tr>" : "<tr class='first'>";
    for (auto [Column, Cell] : enumerate(Cells))
      absl::StrAppendFormat(&Page, "<%1$s%2$s>%3$s</%1$s>", I ? "td" : "th",
                            Column < T.NameColumns ? " class='name'" : "",
                            escape(Cell));
    Page += "</tr>\n";
  }
  Page += "</table></div>\n";
  for (const std::string &Note : T.Notes)
    Page += "<p>" + escape(Note) + "</p>\n";
}

/// A bar for each of \p Sorted, on a log scale so that a halving and a doubling
/// are as tall.
static void addPlot(std::string &Page, ArrayRef<Change> Sorted) {
  double Low = std::log(std::min(Sorted.front().getRatio(), 0.99));
  double High = std::log(std::max(Sorted.back().getRatio(), 1.01));
  auto Y = [&](double Ratio) {
    return Top + ((Bottom - Top) * (High - std::log(Ratio)) / (High - Low));
  };
  Page += "<div class='wide'><svg viewBox='0 0 900 236' role='img' "
          "aria-label='Score over stock of each function that changed'>\n";
  std::vector<double> Marked;
  // Rounder ratios come first, and so win where two would collide.
  for (double Ratio :
       {1.,  2., .5,  10., .1, 100., .01, 5.,   .2,  3.,   .3,  1.5, .8,
        1.2, .9, 1.1, .7,  .6, 1.3,  .95, 1.05, .98, 1.02, .99, 1.01}) {
    double At = Y(Ratio);
    if (At < Top - 1 || At > Bottom + 1 ||
        any_of(Marked, [&](double Old) { return std::abs(Old - At) < 22; }))
      continue;
    absl::StrAppendFormat(&Page,
                          "<path class='%s' d='M%g %.1fH%g'/><text x='%g' "
                          "y='%.1f' text-anchor='end'>%g</text>\n",
                          Marked.empty() ? "axis" : "grid", Left, At, Right,
                          Left - 8, At + 4, Ratio);
    Marked.push_back(At);
  }
  double Step = std::min((Right - Left) / double(Sorted.size()), 40.0);
  for (auto [I, C] : enumerate(Sorted))
    absl::StrAppendFormat(
        &Page,
        "<rect class='%s' x='%.2f' y='%.1f' width='%.2f' height='%.1f'>"
        "<title>%.4f %s, in %s</title></rect>\n",
        C.isBetter() ? "gain" : "loss", Left + (Step * double(I)),
        std::min(Y(1), Y(C.getRatio())), Step > 4 ? Step - 1 : Step,
        std::max(std::abs(Y(1) - Y(C.getRatio())), 0.5), C.getRatio(),
        escape(demangle(C.Old->Name)), escape(C.In->Name));
  absl::StrAppendFormat(&Page,
                        "<text x='%g' y='230'>Functions that changed, from the "
                        "greatest gain to the greatest loss</text>\n"
                        "</svg></div>\n",
                        Left);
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
                        escape(Of.Config.getLabel()), S.Better, S.Worse,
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
      escape(join(All.LlcFlags, " ")));
  for (const Table &T : makeTables(All)) {
    Page += "<h2>" + escape(T.Title) + "</h2>\n";
    addCells(Page, T);
  }
  for (const Outcome &Of : drop_begin(All.Outcomes))
    addFunctions(Page, All, Of);
  return Page + "</html>\n";
}
