#include "Audit/ListAudit.h"
#include "Process/Parallel.h"
#include "Support/OptionTable.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/BinaryFormat/Magic.h"

using namespace llvm;
using namespace passport;
using namespace passport::audit;
using namespace passport::tool;

namespace {
/// What may follow a bare architecture, and the object that must come of it.
struct System {
  StringLiteral Vendor, Name;
  file_magic::Impl Object;
};

class Auditor {
public:
  explicit Auditor(const Subject &Llc)
      : Llc(Llc), Given(Llc.getJob().Options) {}

  /// Finds the configurations, but does not list them.
  Error explore(TargetReport &Report, ArrayRef<std::string> Target) const;
  Error list(Configuration &Config, ArrayRef<std::string> Target) const;
  Error checkReadable() const;

private:
  std::vector<Configuration> findVariants(ArrayRef<std::string> Target) const;

  const Subject &Llc;
  ArrayRef<std::string> Given;
};
} // namespace

constexpr System Systems[] = {{"apple", "macosx", file_magic::macho_object},
                              {"pc", "windows-msvc", file_magic::coff_object},
                              {"pc", "windows-gnu", file_magic::coff_object},
                              {"ibm", "aix", file_magic::xcoff_object_32},
                              {"ibm", "aix", file_magic::xcoff_object_64},
                              {"ibm", "zos", file_magic::goff_object}};

std::string Configuration::getLabel() const {
  return StringRef(Variant + " " + Level).trim().str();
}

const Configuration *TargetReport::getUsual() const {
  const Configuration *Usual = nullptr;
  for (const Configuration &Each : Configurations)
    if (Each.Passes && (!Usual || Each.getLabel() == "-O2"))
      Usual = &Each;
  return Usual;
}

/// A whole triple has one object format. A bare architecture has each for which
/// llc writes an object.
std::vector<Configuration>
Auditor::findVariants(ArrayRef<std::string> Target) const {
  std::vector<Configuration> Variants = {{"", "", Target}};
  auto Try = [&](StringRef Name, const Twine &Flag,
                 std::optional<file_magic::Impl> Object) {
    Configuration Made{Name.str(), "", Target};
    Made.Flags.push_back(Flag.str());
    std::optional<Output> Said = expectedToOptional(
        Llc.probe(Manager::Legacy, Made.Flags,
                  {Object ? "-filetype=obj" : "-filetype=asm"}));
    if (Said && (!Object || identify_magic(Said->Out) == *Object))
      Variants.push_back(std::move(Made));
  };
  StringRef Triple = findFlag(Given, "mtriple").value_or("unknown");
  if (!Triple.contains('-'))
    for (const System &S : Systems)
      Try(S.Name, "-mtriple=" + Triple + "-" + S.Vendor + "-" + S.Name,
          S.Object);
  if (!findFlag(Given, "exception-model"))
    for (StringRef Model : {"dwarf", "sjlj"})
      Try(Model, "-exception-model=" + Model, std::nullopt);
  return Variants;
}

Error Auditor::explore(TargetReport &Report,
                       ArrayRef<std::string> Target) const {
  Expected<Pipeline> Legacy = Llc.listLegacy(Target);
  Error New =
      Llc.probe(Manager::New, Target, {"-print-pipeline-passes"}).takeError();
  bool HasNone = Subject::lacksPipeline(getErrors(New));
  consumeError(std::move(New));
  if (Legacy)
    Report.Printer = Legacy->back().Text;
  if (HasNone) {
    Report.Findings = {{"no-pipeline", "", "it has no new pipeline"}};
    // Not every target compiles without a processor's name.
    consumeError(Legacy.takeError());
    return Error::success();
  }
  if (!Legacy)
    return Legacy.takeError();

  std::vector<std::string> Levels = {"-O0", "-O1", "-O2", "-O3"};
  if (any_of(Given, [](StringRef Flag) {
        return getOptionName(Flag).rtrim("0123") == "O";
      }))
    Levels = {""};
  for (const Configuration &Variant : findVariants(Target))
    for (const std::string &Level : Levels) {
      Configuration &Config = Report.Configurations.emplace_back(Variant);
      Config.Level = Level;
      if (!Level.empty())
        Config.Flags.push_back(Level);
    }
  return Error::success();
}

Error Auditor::list(Configuration &Config, ArrayRef<std::string> Target) const {
  Expected<Pipeline> Legacy = Llc.listLegacy(Config.Flags);
  if (!Legacy)
    return Legacy.takeError();
  Expected<Output> Said =
      Llc.probe(Manager::New, Config.Flags, {"-print-pipeline-passes"});
  if (!Said)
    return handleErrors(
        Said.takeError(), [&](std::unique_ptr<CompileError> E) -> Error {
          if (StringRef(E->Errors).contains("Unknown command line argument"))
            return Error(std::move(E));
          Config.Refusal = E->Message;
          return Error::success();
        });
  Expected<Pipeline> New = parseNew(Said->Out);
  if (!New)
    return New.takeError();
  Config.Passes.emplace(std::move(*Legacy), std::move(*New), Llc, Target);
  return Error::success();
}

Error Auditor::checkReadable() const {
  std::vector<std::string> Target;
  if (!findFlag(Given, "mtriple") && !findFlag(Given, "march"))
    Target = {"-march=" + Llc.Targets.front()};
  Configuration Config{"", "", Target};
  return list(Config, Target);
}

Error audit::checkReadable(const Subject &Llc) {
  return Auditor(Llc).checkReadable();
}

/// As in "-O1 -O2 -O3; windows-msvc, windows-gnu".
static std::string describeWhere(ArrayRef<const Configuration *> Seen,
                                 ArrayRef<Configuration> All) {
  SetVector<StringRef> Levels, Variants, AllLevels, AllVariants;
  auto NameOf = [](const Configuration &C) {
    return C.Variant.empty() ? StringRef("default") : StringRef(C.Variant);
  };
  for (const Configuration &Each : All) {
    AllLevels.insert(Each.Level);
    AllVariants.insert(NameOf(Each));
  }
  std::vector<std::string> Parts;
  for (const Configuration *Each : Seen) {
    Levels.insert(Each->Level);
    Variants.insert(NameOf(*Each));
    Parts.push_back(Each->getLabel());
  }
  if (Levels.size() * Variants.size() != Seen.size())
    return join(Parts, ", ");
  Parts.clear();
  if (Levels.size() != AllLevels.size())
    Parts.push_back(join(Levels, " "));
  if (Variants.size() != AllVariants.size())
    Parts.push_back(join(Variants, ", "));
  return join(Parts, "; ");
}

static void gatherFindings(TargetReport &Report) {
  using Key =
      std::tuple<StringRef, StringRef, StringRef, std::array<int64_t, 2>>;
  std::map<Key, SetVector<const Configuration *>> Seen;
  for (const Configuration &Config : Report.Configurations) {
    if (!Config.Passes) {
      Seen[{"refused", "", Config.Refusal, {}}].insert(&Config);
      continue;
    }
    ArrayRef<Row> Rows = Config.Passes->Rows;
    for (const Row &R : Rows)
      if (R.Is != Fate::Same)
        Seen[{nameOf(R.Is), R.Pass, R.Message, countRuns(Rows, R.Pass)}].insert(
            &Config);
  }
  for (const auto &[Is, Where] : Seen) {
    auto [Kind, Pass, Message, Runs] = Is;
    Report.Findings.push_back(
        {Kind.str(), Pass.str(), Message.str(),
         describeWhere(Where.getArrayRef(), Report.Configurations), Runs});
  }
}

Expected<std::vector<TargetReport>> audit::auditLists(const Subject &Llc,
                                                      unsigned Jobs) {
  ArrayRef<std::string> Given = Llc.getJob().Options;
  std::vector<TargetReport> Reports;
  std::vector<std::vector<std::string>> Targets;
  auto Add = [&](StringRef Triple, StringRef Machine) {
    Reports.push_back({(Triple == "unknown" ? Machine : Triple).str()});
    // Left to itself, -march takes the rest from the host's triple.
    Targets.push_back({"-mtriple=" + Triple.str(), "-march=" + Machine.str()});
  };
  if (findFlag(Given, "mtriple") || findFlag(Given, "march"))
    Add(findFlag(Given, "mtriple").value_or("unknown"),
        findFlag(Given, "march").value_or(""));
  else
    for (const std::string &Name : Llc.Targets)
      Add("unknown", Name);

  Auditor Lists(Llc);
  if (Error E = runInParallel("exploring", Reports.size(), Jobs, [&](size_t I) {
        return Lists.explore(Reports[I], Targets[I]);
      }))
    return E;
  std::vector<std::pair<Configuration *, size_t>> Work;
  for (auto [I, Report] : enumerate(Reports))
    for (Configuration &Config : Report.Configurations)
      Work.emplace_back(&Config, I);
  if (Error E = runInParallel("listing", Work.size(), Jobs, [&](size_t I) {
        return Lists.list(*Work[I].first, Targets[Work[I].second]);
      }))
    return E;
  for_each(Reports, gatherFindings);
  return Reports;
}
