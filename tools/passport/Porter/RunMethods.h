// The two wrappers' run methods, each of which fetches the algorithm's inputs
// from its own manager.

#ifndef PASSPORT_PORTER_RUNMETHODS_H
#define PASSPORT_PORTER_RUNMETHODS_H

#include "Porter/ImplClass.h"

namespace passport::porter {

struct RunWriter {
  const Source &S;
  const PortPlan &Plan;
  const ImplClass &Impl;
  std::string ImplName;

  std::string writeLegacy(StringRef Class) const;
  /// For \p Face, which is the plan's pass or one of its variants.
  std::string writeNew(const LegacyPass &Face, StringRef Class) const;

  /// As the run methods spell them.
  std::string getUnitParameter() const;
  std::string getManagerParameter() const;
  std::string getSettings() const;

  /// Whether the new pass is to run on optnone functions.
  bool isRequired(const LegacyPass &Face) const;
  /// The variant's own, or else its base's; or null.
  const clang::CXXMethodDecl *findMethod(const LegacyPass &Face,
                                         StringRef Name) const;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_RUNMETHODS_H
