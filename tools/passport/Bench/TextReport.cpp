#include "Bench/Report.h"
#include "Bench/Summary.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Unicode.h"

using namespace llvm;
using namespace passport;
using namespace passport::bench;

using Row = std::vector<std::string>;

constexpr const char *Absent = "-";

static std::string showRatio(std::optional<double> Ratio) {
  return Ratio ? absl::StrFormat("%.4f", *Ratio) : Absent;
}

static std::string showMillions(uint64_t Count) {
  return Count ? absl::StrFormat("%.1f M", double(Count) / 1e6) : Absent;
}

static Table tabulateCode(const Results &All) {
  CodeSummary Stock = summariseCode(All, All.getStock());
  Table T;
  T.Title = "Code and compiling, over stock";
  T.Rows = {{"configuration", "score", "better", "worse", "spills", "reloads",
             "code size", "compiler instr.", "peak memory"},
            {"stock", showRatio(Stock.Score), Absent, Absent,
             utostr(Stock.Spills), utostr(Stock.Reloads),
             utostr(Stock.CodeBytes) + " B", showMillions(Stock.Instructions),
             utostr(Stock.PeakKiB / 1024) + " MiB"}};
  for (const Outcome &Of : drop_begin(All.Outcomes)) {
    CodeSummary S = summariseCode(All, Of);
    Row Cells = {Of.Config.getLabel(), showRatio(S.Score), utostr(S.Better),
                 utostr(S.Worse)};
    for (auto Total :
         {&CodeSummary::Spills, &CodeSummary::Reloads, &CodeSummary::CodeBytes,
          &CodeSummary::Instructions, &CodeSummary::PeakKiB})
      Cells.push_back(Stock.*Total
                          ? showRatio(double(S.*Total) / double(Stock.*Total))
                          : Absent);
    T.Rows.push_back(std::move(Cells));
  }
  T.Notes.push_back(absl::StrFormat(
      "The score is the geometric mean over the %d of %d functions that spill "
      "under stock; better and worse count all.",
      Stock.Spilling, Stock.Functions));
  if (!All.Costs.empty())
    T.Notes.push_back(absl::StrFormat(
        "flag is -regalloc-csr-first-time-cost=%d, the best of %d tried.",
        All.Costs.front().first, All.Costs.size()));
  if (std::optional<double> Compiles = getTuningCompiles(All))
    T.Notes.push_back(absl::StrFormat(
        "Tuning took the CPU time of %.1f stock compiles.", *Compiles));
  if (All.Profiled)
    T.Notes.emplace_back("Every configuration, stock too, has the profile.");
  if (All.HasLTO)
    T.Notes.emplace_back("Every configuration, stock too, has LTO.");
  return T;
}

static Table tabulateGroups(const Results &All, ArrayRef<StringRef> Groups) {
  Table T;
  T.Title = "Score by input, over stock";
  T.Rows = {{"input", "functions that spill"}};
  for (const Outcome &Of : drop_begin(All.Outcomes))
    T.Rows.front().push_back(Of.Config.getLabel());
  for (StringRef Group : Groups) {
    Row Cells = {Group.str(),
                 utostr(summariseCode(All, All.getStock(), Group).Spilling)};
    for (const Outcome &Of : drop_begin(All.Outcomes))
      Cells.push_back(showRatio(summariseCode(All, Of, Group).Score));
    T.Rows.push_back(std::move(Cells));
  }
  return T;
}

static Row showRuns(StringRef Name, const Outcome &Of, ArrayRef<Ran> Stock,
                    ArrayRef<Ran> Own, bool Worst = false) {
  bool Same = all_of(Own, [](const Ran &R) { return R.Mismatch.empty(); });
  RunSummary S = (Worst ? findWorstRuns : summariseRuns)(Stock, Own);
  Row Cells = {Name.str(), Of.Config.getLabel(), Same ? "same" : "WRONG",
               showRatio(S.Instructions), showRatio(S.Accesses)};
  if (S.Time)
    append_values(Cells, absl::StrFormat("%.3f", S.Time->Median),
                  absl::StrFormat("%.3f to %.3f", S.Time->Low, S.Time->High),
                  S.Time->getVerdict().str());
  return Cells;
}

static Table tabulatePrograms(const Results &All) {
  ArrayRef<Ran> Stock = All.getStock().Programs;
  Table T;
  T.Title = "Programs, over stock";
  T.NameColumns = 2;
  T.Rows = {{"workload", "configuration", "output", "instructions",
             "data accesses", "run time", "95% interval", "verdict"}};
  for (auto [I, Name] : enumerate(All.Workloads)) {
    std::optional<Estimate> Time = estimateMedian(Stock[I].Seconds);
    T.Rows.push_back(
        {Name, "stock", Absent, showMillions(Stock[I].Executed.Instructions),
         showMillions(Stock[I].Executed.Accesses),
         Time ? absl::StrFormat("%.1f ms", 1000 * Time->Median) : Absent});
    for (const Outcome &Of : drop_begin(All.Outcomes)) {
      T.Rows.push_back(showRuns("", Of, Stock[I], Of.Programs[I]));
      if (!Of.Programs[I].Mismatch.empty())
        T.Notes.push_back(absl::StrFormat("%s, as %s, is wrong: %s.", Name,
                                          Of.Config.getLabel(),
                                          Of.Programs[I].Mismatch));
    }
  }
  if (Stock.size() > 1)
    for (auto [Name, Worst] :
         {std::pair("geometric mean", false), {"worst program", true}})
      for (auto [I, Of] : enumerate(drop_begin(All.Outcomes)))
        T.Rows.push_back(
            showRuns(I ? "" : Name, Of, Stock, Of.Programs, Worst));
  for (Row &Cells : T.Rows)
    Cells.resize(T.Rows.front().size(), Absent);
  if (size_t Rounds = Stock.front().Seconds.size())
    T.Notes.push_back(absl::StrFormat(
        "Run time is the median of %d interleaved rounds. It is faster or "
        "slower only where the interval excludes 1.",
        Rounds));
  if (unsigned Layouts = Stock.front().Layouts)
    T.Notes.push_back(
        absl::StrFormat("Each of %d random layouts is one sample. The control "
                        "is stock in other layouts.",
                        Layouts));
  return T;
}

std::vector<Table> passport::bench::makeTables(const Results &All) {
  if (!All.BuildCommand.empty())
    return {tabulatePrograms(All)};
  std::vector<Table> Tables = {tabulateCode(All)};
  std::vector<StringRef> Groups = listGroups(All);
  if (Groups.size() > 1 && All.Outcomes.size() > 1)
    Tables.push_back(tabulateGroups(All, Groups));
  if (!All.Workloads.empty())
    Tables.push_back(tabulatePrograms(All));
  return Tables;
}

static size_t getWidth(StringRef Cell) {
  int Width = sys::unicode::columnWidthUTF8(Cell);
  return Width < 0 ? Cell.size() : size_t(Width);
}

static std::string layOut(const Table &T) {
  std::vector<size_t> Widths(T.Rows.front().size());
  for (const Row &Cells : T.Rows)
    for (auto [Width, Cell] : zip(Widths, Cells))
      Width = std::max(Width, getWidth(Cell));
  std::string Text = T.Title + '\n';
  for (const Row &Cells : T.Rows) {
    for (auto [I, Cell] : enumerate(Cells)) {
      std::string Padding(Widths[I] - getWidth(Cell), ' ');
      Text += "  " + (I < T.NameColumns ? Cell + Padding : Padding + Cell);
    }
    Text += '\n';
  }
  for (const std::string &Note : T.Notes)
    Text += Note + '\n';
  return Text;
}

std::string passport::bench::toText(const Results &All) {
  std::vector<Table> Tables = makeTables(All);
  return join(to_vector(map_range(Tables, layOut)), "\n");
}
