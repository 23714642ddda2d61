// What a backend's files must say of its new pipeline, besides the builder.

#ifndef PASSPORT_PORTER_TREE_BACKEND_H
#define PASSPORT_PORTER_TREE_BACKEND_H

#include "Porter/Tree/Tree.h"
#include "Porter/Write/Builder.h"

namespace passport::porter {

struct Backend {
  /// Makes the pass registry, and has the TargetMachine's callbacks read it.
  void addRegistry() const;
  /// Declares buildCodeGenPipeline.
  void declareBuilder() const;
  /// Adds the components that the builder needs to link.
  void link(const Builder &Made) const;
  /// Names the new passes that a registry cannot make, for -stop-after and its
  /// like. \p Header declares them.
  void name(ArrayRef<PortedPass> Passes, StringRef Header);
  /// Has a few tests run under the new manager too, and adds one of the order
  /// of the passes.
  void addTests(const Builder &Made) const;
  void addPipelineTest(const Builder &Made, StringRef Target) const;
  /// Empty if the tree has none for it.
  std::string findTests() const;

  const Tree &Around;
  ChangeSet &Changes;
  /// The TargetMachine's class, and the files that define and declare its
  /// createPassConfig.
  std::string Machine = "", SourcePath = "", HeaderPath = "";
  /// Of the passes that were given to `name`, by their new classes.
  RenameMap Names = {};
};

/// A patch of llvm-patches.
struct CommonPatch {
  StringRef Name, Text;

  static ArrayRef<CommonPatch> getAll();
  StringRef getMessage() const { return Text.split("\nBase: ").first.rtrim(); }
  /// Does nothing where the tree has it. Returns false, and changes nothing, if
  /// it does not fit.
  bool apply(StringRef Root, ChangeSet &Changes) const;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_BACKEND_H
