#include "Support/BuildRecord.h"
#include "Support/Files.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FormatVariadic.h"
#include <unistd.h>

using namespace llvm;
using namespace passport;

/// Calls \p Visit with the name and the member of each field but the kind.
template <typename VisitorT>
static void forEachField(BuildRecord &R, const VisitorT &Visit) {
  Visit("source", R.Source);
  Visit("folder", R.Folder);
  Visit("output", R.Output);
  Visit("target", R.Target);
  Visit("parent", R.Parent);
  Visit("new_pm", R.NewPM);
  Visit("allocated", R.Allocated);
  Visit("modelled", R.Modelled);
  Visit("advised", R.Advised);
  Visit("replayed", R.Replayed);
  Visit("alike", R.Alike);
  Visit("changed", R.Changed);
  Visit("absent", R.Absent);
  Visit("untried", R.Untried);
  Visit("stock_bytes", R.StockBytes);
  Visit("saved_bytes", R.SavedBytes);
  Visit("unsized", R.Unsized);
  Visit("entries", R.Entries);
  Visit("curbed", R.Curbed);
  Visit("saved", R.Saved);
  Visit("command", R.Command);
}

Error passport::appendBuildRecord(StringRef BuildFolder, BuildRecord R) {
  R.Folder = makeAbsolute(".");
  R.Parent = getppid();
  return appendOutput((BuildFolder + "/" + BuildRecordsName).str(),
                      printBuildRecord(std::move(R)));
}

std::string passport::printBuildRecord(BuildRecord R) {
  for (std::string *Text : {&R.Source, &R.Folder, &R.Output, &R.Target})
    *Text = toJSONText(*Text);
  for (std::string &Word : R.Command)
    Word = toJSONText(Word);
  json::Object Line{{"version", 1}, {"kind", int(R.Is)}};
  forEachField(R, [&](StringLiteral Name, auto &Field) { Line[Name] = Field; });
  return formatv("{0}\n", json::Value(std::move(Line)));
}

std::vector<BuildRecord> passport::parseBuildRecords(StringRef Lines) {
  std::vector<BuildRecord> Records;
  for (StringRef Line : split(Lines, '\n')) {
    // A compiler that was killed may have cut its line short.
    std::optional<json::Value> Value = expectedToOptional(parseJSON(Line));
    if (!Value)
      continue;
    json::Path::Root Root;
    json::ObjectMapper Mapper(*Value, Root);
    BuildRecord R;
    int Kind = 0;
    bool IsWhole = Mapper && Mapper.map("kind", Kind);
    forEachField(R, [&](StringLiteral Name, auto &Field) {
      IsWhole = IsWhole && Mapper.map(Name, Field);
    });
    R.Is = BuildRecord::Kind(Kind);
    if (IsWhole)
      Records.push_back(std::move(R));
  }
  return Records;
}
