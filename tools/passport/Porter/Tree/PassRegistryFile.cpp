#include "Porter/Tree/PassRegistryFile.h"
#include "Porter/Write/Draft.h"
#include "absl/strings/substitute.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

namespace {
struct Entry {
  StringRef Name, Class;
  /// As far as the line of the class.
  Span Lines;
};
} // namespace

static std::vector<Entry> readEntries(const LexedText &Registry,
                                      function_ref<bool(StringRef)> IsWanted) {
  std::vector<Entry> All;
  for (size_t I : Registry.find({"("}))
    if (IsWanted(Registry.token(I - 1)) &&
        Registry.token(I + 1).starts_with("\"") &&
        Registry.token(I + 2) == "," && !Registry.token(I + 3).empty())
      All.push_back({Registry.token(I + 1).trim('"'),
                     Registry.token(I + 3),
                     {startOfLine(Registry.Text, Registry.Tokens[I - 1].Begin),
                      endOfLine(Registry.Text, Registry.Tokens[I + 3].End)}});
  return All;
}

static Entry findDummyEntry(const LexedText &Registry, StringRef Name,
                            ArrayRef<StringRef> Classes) {
  std::vector<Entry> All = readEntries(
      Registry, [](StringRef Macro) { return Macro.starts_with("DUMMY_"); });
  auto Found = find_if(All, [&](const Entry &E) { return E.Name == Name; });
  if (Found == All.end())
    Found = find_if(
        All, [&](const Entry &E) { return is_contained(Classes, E.Class); });
  return Found == All.end() ? Entry() : *Found;
}

StringRef porter::findDummy(const LexedText &Registry, StringRef Name,
                            ArrayRef<StringRef> Classes) {
  return findDummyEntry(Registry, Name, Classes).Class;
}

std::string porter::addEntry(const LexedText &Registry, StringRef Macro,
                             StringRef Name, StringRef Class,
                             StringRef Arguments) {
  StringRef Text = Registry.Text;
  Draft E(Text);
  if (Entry Dummy = findDummyEntry(Registry, Name, Class); !Dummy.Class.empty())
    E.replace(Dummy.Lines, "");
  std::string Line =
      (Macro + "(\"" + Name + "\", " + Class + "(" + Arguments + "))\n").str();

  std::vector<Entry> All =
      readEntries(Registry, [&](StringRef Each) { return Each == Macro; });
  // The lists are not quite in order, so it goes after the last that is before
  // it.
  auto Next = find_if(reverse(All), [&](const Entry &Each) {
                return Each.Name.compare_insensitive(Name) < 0;
              }).base();
  std::vector<size_t> Ends = Registry.find({"#", "undef", Macro});
  if (Next != All.end())
    E.insert(Next->Lines.Begin, Line);
  else if (!Ends.empty())
    E.insert(Registry.Tokens[Ends.front()].Begin, Line);
  else
    E.insert(Text.size(),
             absl::Substitute("\n#ifndef $0\n#define $0(NAME, "
                              "CREATE_PASS)\n#endif\n$1#undef $0\n",
                              Macro.str(), Line));
  return E.str();
}
