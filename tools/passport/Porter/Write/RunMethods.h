// The two wrappers' run methods, each of which fetches the algorithm's inputs
// from its own manager.

#ifndef PASSPORT_PORTER_WRITE_RUNMETHODS_H
#define PASSPORT_PORTER_WRITE_RUNMETHODS_H

#include "Porter/Plan/PortPlan.h"
#include "absl/strings/substitute.h"

namespace passport::porter {

/// Fills in templates of a wrapper's code. In one, "@" is LLVM's namespace,
/// "%U" what the pass runs on, "%F" its IR function and "%M" its analysis
/// manager.
/// "%u" and "%m" are the types of those, and "%S" lists the settings.
struct Templates {
  template <typename... Ts>
  std::string format(StringRef Template, const Ts &...Values) const {
    return absl::Substitute(expand(Template), std::string(Values)...);
  }
  std::string expand(StringRef Template) const;

  const Source &S;
  const PortPlan &Plan;
  bool IsMachine = Plan.Pass.On == Unit::MachineFunction;
};

std::string writeLegacyRun(const Templates &T, StringRef Class);
/// For \p Face, which is the plan's pass or one of its variants.
std::string writeNewRun(const Templates &T, const LegacyPass &Face,
                        StringRef Class);

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_RUNMETHODS_H
