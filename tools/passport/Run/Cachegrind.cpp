#include "Process/ScratchFile.h"
#include "Run/Meters.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

Counts &Counts::operator+=(const Counts &Other) {
  Instructions += Other.Instructions;
  Accesses += Other.Accesses;
  Branches += Other.Branches;
  Mispredictions += Other.Mispredictions;
  Misses += Other.Misses;
  return *this;
}

using Column = uint64_t Counts::*;

static Column findColumn(StringRef Event) {
  return StringSwitch<Column>(Event)
      .Case("Ir", &Counts::Instructions)
      .Cases({"Dr", "Dw"}, &Counts::Accesses)
      .Cases({"Bc", "Bi"}, &Counts::Branches)
      .Cases({"Bcm", "Bim"}, &Counts::Mispredictions)
      .Cases({"I1mr", "D1mr", "D1mw"}, &Counts::Misses)
      .Default(nullptr);
}

/// After each "fn=" line of a report come a source line's number and counts.
static void addReport(StringRef Report, std::map<std::string, Counts> &Into) {
  SmallVector<Column> Columns;
  Counts *Function = nullptr;
  for (StringRef Line : split(Report, '\n')) {
    if (Line.consume_front("events: ")) {
      for (StringRef Event : split(Line, ' '))
        Columns.push_back(findColumn(Event));
    } else if (Line.consume_front("fn=")) {
      // A symbol may have a version.
      Function = &Into[Line.split('@').first.str()];
    } else if (Function && !Line.empty() && isDigit(Line.front())) {
      SmallVector<StringRef, 16> Words;
      Line.split(Words, ' ');
      for (auto [Field, Text] : zip(Columns, drop_begin(Words)))
        if (uint64_t Value = 0; Field && to_integer(Text, Value, 10))
          Function->*Field += Value;
    }
  }
}

/// Reads the report and the log that each process left in \p Folder.
static Error gather(StringRef Folder, CountedRun &Run) {
  std::error_code EC;
  for (sys::fs::directory_iterator File(Folder, EC), End; !EC && File != End;
       File.increment(EC)) {
    Expected<std::string> Text = readFile(File->path());
    if (!Text)
      return Text.takeError();
    if (sys::path::extension(File->path()) == ".counts")
      addReport(*Text, Run.BySymbol);
    else if (StringRef(*Text).contains("unhandled instruction"))
      Run.Errors.insert(
          0, "error: valgrind does not know an instruction; it "
             "cannot run AVX-512, which -march=native may ask for\n");
    else if (StringRef(*Text).contains("debuginfo reader"))
      Run.Errors.insert(0, "error: valgrind cannot read the debug information; "
                           "build with -gdwarf-4, or with none\n");
  }
  return fileError(Folder, EC);
}

Expected<CountedRun> passport::countRun(ArrayRef<std::string> Command,
                                        Detail Wanted, StringRef Folder,
                                        unsigned Seconds) {
  Expected<std::unique_ptr<WorkFolder>> Work = WorkFolder::open("");
  if (!Work)
    return Work.takeError();
  std::vector<std::string> Words = enter(Folder);
  if (Error E = findMeter("valgrind").moveInto(Words.emplace_back()))
    return E;
  append_values(
      Words, "--tool=cachegrind", "--quiet", "--vgdb=no", "--demangle=no",
      "--trace-children=yes", "--I1=32768,8,64", "--D1=32768,8,64",
      "--LL=1048576,16,64",
      Wanted >= Detail::Accesses ? "--cache-sim=yes" : "--cache-sim=no",
      Wanted >= Detail::Branches ? "--branch-sim=yes" : "--branch-sim=no",
      "--log-file=" + (*Work)->getPath("%p.log"),
      "--cachegrind-out-file=" + (*Work)->getPath("%p.counts"));
  append_range(Words, Command);
  Expected<Output> Said = execute(Words, Seconds);
  if (!Said)
    return Said.takeError();

  CountedRun Run{std::move(*Said), {}, {}};
  if (Error E = gather((*Work)->getRoot(), Run))
    return E;
  if (Run.Status)
    Run.BySymbol.clear();
  for (const Counts &Each : make_second_range(Run.BySymbol))
    Run.Total += Each;
  if (!Run.Status && (!Run.Total.Instructions ||
                      (Wanted >= Detail::Accesses && !Run.Total.Accesses)))
    return createStringError("cachegrind gave no count");
  return Run;
}

Expected<Counts> passport::count(ArrayRef<std::string> Command, Detail Wanted,
                                 StringRef Folder) {
  Expected<CountedRun> Run = countRun(Command, Wanted, Folder);
  if (!Run)
    return Run.takeError();
  if (Run->Status)
    return createStringError("under cachegrind: " + describeFailure(*Run));
  return Run->Total;
}
