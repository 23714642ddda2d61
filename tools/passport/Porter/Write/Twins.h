// What a builder is to add, where a legacy pipeline adds a pass.

#ifndef PASSPORT_PORTER_WRITE_TWINS_H
#define PASSPORT_PORTER_WRITE_TWINS_H

#include "Porter/Write/Rendering.h"

namespace passport::porter {

struct Twin {
  Twin() = default;
  Twin(Unit On, std::vector<std::string> Passes, StringRef Header)
      : On(On), Passes(std::move(Passes)), Header(Header) {}
  explicit Twin(const compat::CommonTwin &Row);

  /// With `Other`, the number of the maker's arguments decides.
  Unit On = Unit::Other;
  /// The expressions that make it. In them, "@0" is the first argument of what
  /// made the legacy pass, and "@*" all that are written. A printer has its
  /// three passes here.
  std::vector<std::string> Passes;
  std::string Header;
  /// The transforms that the legacy manager would run for it.
  std::vector<const compat::CommonTwin *> Prerequisites;
  /// The backend's own module analyses that it needs, with their headers.
  std::map<std::string, std::string> Lasting;
  /// It must come before all other passes.
  bool IsFirst = false;
  /// It is a module pass that gathers the machine functions itself.
  bool GathersMachineCode = false;
  /// There is no pass to add, if the TargetMachine registers the analysis.
  bool OffersAliases = false;
};

/// By the name of one of the legacy pass's makers. If that is overloaded, a "/"
/// and the number of arguments follow.
using TwinMap = std::map<std::string, Twin>;

/// What follows in a key, if the maker chooses the pass by that argument.
inline std::string nameChoice(size_t Argument, bool Value) {
  return "/" + std::to_string(Argument) + (Value ? "=true" : "=false");
}

/// Its default value, or nothing.
std::string printDefault(const clang::ParmVarDecl &Parameter);

/// Those of LLVM's common passes that cannot be learned from their source.
TwinMap getKnownTwins();

/// Each adds an entry for each maker of \p P whose arguments it can hand on.
void addOldTwin(const Source &S, const LegacyPass &P, TwinMap &Twins);
void addNewTwin(const Source &S, const PortPlan &Plan, const LegacyPass &P,
                const PortedPass &Made, const RenameMap &Renames,
                StringRef Header, TwinMap &Twins);

/// Text of a file that is to be replaced, and what then holds.
struct Mend {
  std::string Path, Old, New, Effect;
};

/// What makes the twin that \p P has already act as \p P does.
std::vector<Mend> mendTwin(const Source &S, const LegacyPass &P);

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_TWINS_H
