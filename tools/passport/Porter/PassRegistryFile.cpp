#include "Porter/PassRegistryFile.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

namespace {
struct Entry {
  StringRef Macro, Name, Class;
  size_t Begin;
};
} // namespace

static bool isInWord(char C) { return isAlnum(C) || C == '_'; }

static std::vector<Entry> readEntries(StringRef Text) {
  std::vector<Entry> All;
  for (size_t At = 0; At != Text.size(); At = endOfLine(Text, At)) {
    StringRef Rest = Text.substr(At), Macro = Rest.take_while(isInWord);
    Rest = Rest.drop_front(Macro.size()).ltrim("( \r\n");
    if (Macro.empty() || !Rest.consume_front("\""))
      continue;
    auto [Name, After] = Rest.split('"');
    All.push_back(
        {Macro, Name, After.ltrim(", \r\n").take_while(isInWord), At});
  }
  return All;
}

std::optional<DummyEntry> porter::findDummy(StringRef Text, StringRef Name,
                                            ArrayRef<StringRef> Classes) {
  std::vector<Entry> All = readEntries(Text);
  erase_if(All, [](const Entry &E) { return !E.Macro.starts_with("DUMMY_"); });
  auto Found = find_if(All, [&](const Entry &E) { return E.Name == Name; });
  if (Found == All.end())
    Found = find_if(
        All, [&](const Entry &E) { return is_contained(Classes, E.Class); });
  if (Found == All.end())
    return std::nullopt;
  return DummyEntry{
      Found->Class.str(),
      {Found->Begin, endOfLine(Text, Found->Class.end() - Text.begin())}};
}

std::string porter::addEntry(StringRef Text, StringRef Macro, StringRef Name,
                             StringRef Class, StringRef Arguments) {
  Edits E(Text);
  if (std::optional<DummyEntry> Dummy = findDummy(Text, Name, Class))
    E.replace(Dummy->Lines, "");
  std::string Line =
      (Macro + "(\"" + Name + "\", " + Class + "(" + Arguments + "))\n").str();

  std::vector<Entry> All = readEntries(Text);
  erase_if(All, [&](const Entry &Each) { return Each.Macro != Macro; });
  // The lists are not quite in order, so it goes after the last that is before
  // it.
  auto Next = find_if(reverse(All), [&](const Entry &Each) {
                return Each.Name.compare_insensitive(Name) < 0;
              }).base();
  size_t End = std::min(Text.find(("#undef " + Macro + "\n").str()),
                        Text.find(("#undef " + Macro + "\r").str()));
  if (Next != All.end())
    E.insert(Next->Begin, Line);
  else if (End != StringRef::npos)
    E.insert(End, Line);
  else
    E.insert(Text.size(),
             absl::Substitute("\n#ifndef $0\n#define $0(NAME, "
                              "CREATE_PASS)\n#endif\n$1#undef $0\n",
                              Macro.str(), Line));
  return E.apply({0, Text.size()});
}
