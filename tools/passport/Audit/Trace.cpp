#include "Audit/Trace.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;

Snapshot Trace::getBefore(size_t At) const {
  auto Next = After.lower_bound(At);
  return Next == After.begin() ? Start : std::prev(Next)->second;
}

/// Assembly drops the mark by which a name escapes mangling. And a filter with
/// no name would let every function through.
static std::string getFilter(StringRef Function) {
  return ("-filter-print-funcs=\1" + Function + "," + Function).str();
}

std::vector<std::string> Trace::getLegacyFlags(StringRef Function) {
  std::vector<std::string> Flags = getListingFlags(/*Details=*/false);
  append_values(Flags, "-opt-bisect-limit=-1", "-print-loop-func-scope",
                getFilter(Function));
  return Flags;
}

std::vector<std::string> Trace::getNewFlags(StringRef Function) {
  return {"-debug-pass-manager", "-print-after-all", "-print-loop-func-scope",
          getFilter(Function)};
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
    else if (Made) {
      Line = dropSlotIndex(Line);
      if (Line.empty())
        continue;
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
    else if (Made.After.empty() && !Code.IsMachine)
      Made.Start = Code;
    else if (At)
      Made.After[At - 1] = Code;
  });
  return Made;
}

/// What a line of -debug-pass-manager says that a pass runs on, if that is
/// \p Function, a loop of it, or something that holds it.
static std::optional<Step::Unit> readUnit(StringRef Text, StringRef Function) {
  if (Text == Function)
    return Step::Machine;
  if (Text.starts_with((Function + " (").str()))
    return Step::Function;
  if (Text.starts_with("loop ") &&
      Text.ends_with((" in function " + Function).str()))
    return Step::Loop;
  if (Text == "[module]" || Text.starts_with(("(" + Function + ")").str()))
    return Step::Module;
  return std::nullopt;
}

Trace Trace::readNew(StringRef Log, const Pipeline &Steps, StringRef Function,
                     size_t First) {
  Trace Made;
  // The log has classes, and the list has names, so only order joins them.
  size_t Next = First;
  std::optional<size_t> &Current = Made.Last;
  std::vector<StringRef> LoopClasses;
  std::set<std::string> Held;
  auto Begin = [&](StringRef Class, std::optional<Step::Unit> On,
                   bool IsSkipped) {
    Current.reset();
    // A pipeline that starts late still has some of its first passes.
    if (!On || (First && On != Step::Machine))
      return;
    if (On == Step::Loop) {
      // All that a later loop's passes do is shown after the last of them.
      if (!is_contained(LoopClasses, Class))
        LoopClasses.push_back(Class);
      Current = Next + LoopClasses.size() - 1;
    } else {
      // The line of a skipped pass is the same for IR as for machine code.
      while (Next < Steps.size() && Steps[Next].On != On &&
             !(IsSkipped && Steps[Next].On == Step::Function))
        ++Next;
      LoopClasses.clear();
      Current = Next++;
    }
    if (Current >= Steps.size())
      Current.reset();
    else if (IsSkipped)
      Made.Skipped.insert(*Current);
    else
      Made.Held[*Current] = Held;
  };
  auto OnLine = [&](StringRef Line) {
    auto [Event, Rest] = Line.trim().split(": ");
    auto [Class, Marked] = Rest.split(" on ");
    std::string Unit = join(split(Marked, '\1'), "");
    if (Event == "Running pass" || Event == "Skipping pass")
      Begin(Class, readUnit(Unit, Function), Event == "Skipping pass");
    else if (!Current || Unit != Function ||
             Steps[*Current].On != Step::Machine)
      return;
    else if (Event == "Running analysis")
      Held.insert(Class.str());
    else if (Event == "Invalidating analysis" && Held.erase(Class.str()))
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
    if (!Text.empty() && (Function.empty() || Unit.starts_with("Module") ||
                          Unit.split('\'').second.ltrim('\1').starts_with(
                              (Function + "'").str())))
      Texts.insert(Text.str());
  }
  return Texts;
}
