#include "Audit/Trace.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;

Snapshot Trace::getBefore(size_t At) const {
  auto Next = After.lower_bound(At);
  return Next == After.begin() ? Snapshot() : std::prev(Next)->second;
}

std::vector<std::string> Trace::getLegacyFlags(StringRef Function) {
  std::vector<std::string> Flags = getListingFlags(/*Details=*/false);
  append_values(Flags, "-opt-bisect-limit=-1", "-print-loop-func-scope",
                "-filter-print-funcs=" + Function.str());
  return Flags;
}

std::vector<std::string> Trace::getNewFlags(StringRef Function) {
  return {"-debug-pass-manager", "-print-after-all", "-print-loop-func-scope",
          "-filter-print-funcs=" + Function.str()};
}

/// \p Line of machine code, less what shows only where a manager happens to
/// have slot indexes.
static StringRef dropSlotIndex(StringRef Line) {
  auto [Index, Rest] = Line.split('\t');
  return (Index.size() < Line.size() &&
                  Index.rtrim('B').ltrim("0123456789").empty()
              ? Rest
              : Line)
      .trim();
}

/// The function in \p Dump, which is all that follows a banner. Nothing if it
/// has none.
static std::optional<Snapshot> takeSnapshot(StringRef Dump) {
  std::optional<Snapshot> Made;
  for (StringRef Line : split(Dump, '\n')) {
    if (Line.starts_with("# Machine code for function "))
      Made = {0, 0, /*IsMachine=*/true};
    else if (Line.starts_with("define "))
      Made = Snapshot();
    else if (Made && (Line == "}" || Line.starts_with("# End machine code")))
      return Made;
    else if (Made && !(Line = dropSlotIndex(Line)).empty()) {
      // The order of a block's predecessors is that of a list of uses.
      Line = Made->IsMachine ? Line : Line.split("; preds = ").first;
      // Metadata with no number goes by its address.
      Line = Line.split("<0x").first;
      Made->Whole = hash_combine(Made->Whole, Line);
      if (Made->Blocks || Line.starts_with("bb."))
        Made->Blocks = hash_combine(Made->Blocks, Line);
    }
  }
  return std::nullopt;
}

/// Calls \p OnLine for each line of \p Log, and then, if that is a banner,
/// \p OnDump for the function that follows it.
static void scan(StringRef Log, function_ref<void(StringRef)> OnLine,
                 function_ref<void(StringRef, Snapshot)> OnDump) {
  constexpr StringLiteral Mark = "*** IR Dump ";
  bool IsSelected = false;
  while (!Log.empty()) {
    StringRef Line;
    std::tie(Line, Log) = Log.split('\n');
    OnLine(Line);
    StringRef Banner = Line.ltrim("#; ");
    if (!Banner.consume_front(Mark))
      continue;
    // A module pass among machine passes prints the IR, and so shows nothing.
    std::optional<Snapshot> Code = takeSnapshot(Log.split(Mark).first);
    if (Code && (Code->IsMachine || !IsSelected)) {
      IsSelected = Code->IsMachine;
      OnDump(Banner.rsplit(" ***").first, *Code);
    }
  }
}

Trace Trace::readLegacy(StringRef Log, const Pipeline &Steps) {
  Trace Made;
  size_t At = 0;
  bool IsAfter = false;
  auto OnLine = [&](StringRef Line) {
    if (Line.starts_with("BISECT: "))
      Made.Optional.insert(Line.split(") ").second.split(" on ").first.str());
  };
  scan(Log, OnLine, [&](StringRef Banner, Snapshot Code) {
    bool IsBefore = Banner.starts_with("Before ");
    StringRef Name = Banner.rsplit(" (").second.split(')').first;
    // A loop's passes run once for each loop, and stay at their first place.
    size_t Next = At + (IsAfter && IsBefore);
    bool Repeats = Banner.contains("(loop: ") || Banner.contains("(region: ");
    while (Next < Steps.size() && Steps[Next].Name != Name)
      ++Next;
    if (Next < Steps.size() && !Repeats) {
      At = Next;
      IsAfter = !IsBefore;
    }
    // What comes before a pass shows the work of those that have no dump.
    if (IsAfter)
      Made.After[At] = Code;
    else if (At)
      Made.After[At - 1] = Code;
  });
  return Made;
}

Trace Trace::readNew(StringRef Log, const Pipeline &Steps, StringRef Function,
                     size_t First) {
  Trace Made;
  // The log has classes, and the list has names, so only order joins them.
  size_t Next = First;
  std::optional<size_t> Current;
  std::vector<StringRef> LoopClasses;
  std::set<std::string> Held;
  std::string Own = (" on " + Function).str();
  auto IsOwn = [&](StringRef Line) {
    return Line.ends_with(Own) || Line.contains(Own + " (");
  };
  auto Begin = [&](StringRef Class, StringRef Line) {
    Current.reset();
    if (Line.contains(" on loop ") &&
        Line.ends_with((" in function " + Function).str())) {
      if (!is_contained(LoopClasses, Class))
        LoopClasses.push_back(Class);
      // All that a later loop's passes do is shown after the last of them.
      Current = Next + LoopClasses.size() - 1;
    } else if (IsOwn(Line) || Line.ends_with(" on [module]") ||
               Line.contains((" on (" + Function + ")").str())) {
      while (Next < Steps.size() && Steps[Next].IsLoop)
        ++Next;
      LoopClasses.clear();
      // A restarted pipeline still has these, wherever they stood.
      if (!First ||
          (Next < Steps.size() && Steps[Next].IsMachine == Line.ends_with(Own)))
        Current = Next++;
    }
    if (Current >= Steps.size())
      Current.reset();
    Made.Last = Current;
    if (Current)
      Made.Held[*Current] = Held;
  };
  auto OnLine = [&](StringRef Line) {
    Line = Line.ltrim();
    std::string Class = Line.split(": ").second.split(" on ").first.str();
    if (Line.starts_with("Running pass: ") ||
        Line.starts_with("Skipping pass: "))
      Begin(Line.split(": ").second.split(" on ").first, Line);
    else if (!Current || !IsOwn(Line) || !Steps[*Current].IsMachine)
      return;
    else if (Line.starts_with("Running analysis: "))
      Held.insert(Class);
    else if (Line.starts_with("Invalidating analysis: ") && Held.erase(Class))
      Made.Invalidating.insert(*Current);
  };
  scan(Log, OnLine, [&](StringRef, Snapshot Code) {
    if (Current)
      Made.After[*Current] = Code;
  });
  return Made;
}

std::set<std::string> audit::readModifiers(StringRef Log, StringRef Function) {
  std::set<std::string> Texts;
  for (StringRef Line : split(Log, '\n')) {
    auto [Text, Unit] =
        Line.split("Made Modification '").second.rsplit("' on ");
    if (!Text.empty() &&
        (Function.empty() || Unit.starts_with("Module") ||
         Unit.starts_with(("Function '" + Function + "'").str())))
      Texts.insert(Text.str());
  }
  return Texts;
}
