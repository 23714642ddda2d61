// An LLVM source tree, and the changes that a port makes in it beyond the
// pass's own file. They all go to a ChangeSet, as do failures; nothing here
// writes to the disk.

#ifndef PASSPORT_PORTER_TREE_TREE_H
#define PASSPORT_PORTER_TREE_TREE_H

#include "Porter/Read/Frontend.h"
#include "Porter/Write/Rendering.h"

namespace passport::porter {

inline constexpr llvm::StringLiteral MachineRegistry =
    "/include/llvm/Passes/MachinePassRegistry.def";
inline constexpr llvm::StringLiteral IRRegistry =
    "/lib/Passes/PassRegistry.def";
/// In a backend's folder of tests.
inline constexpr llvm::StringLiteral PipelineTest = "/llc-pipeline-npm.ll";

class Tree {
public:
  /// Nothing if the file is in no tree, nor in the folder of \p Backend.
  static std::optional<Tree> find(StringRef SourcePath, ChangeSet &Changes,
                                  const Tree *Backend = nullptr);
  /// For a backend in \p Folder, which is outside the tree whose headers \p How
  /// names. Nothing if those are not in a source tree.
  static std::optional<Tree>
  findByFlags(StringRef Folder, const CompileFlags &How, ChangeSet &Changes);

  /// LLVM's pipeline builder may already use a name, for a dummy pass.
  std::string findName(const PortedPass &P) const;

  /// The name and the class of each common pass that is only a dummy.
  std::vector<std::pair<std::string, std::string>> listDummies() const;

  /// Moves the classes of \p Passes from their header to the source, where they
  /// can be ported. A file of the backend's that made one with `new` then calls
  /// a function. Returns false, and changes nothing, if other code needs them.
  bool moveClasses(const Source &S, ArrayRef<LegacyPass> Passes);

  /// For a class that must stay in its header. Puts the header's text in the
  /// source, where it can be ported. Returns false, and changes nothing, if
  /// other files use the class in a way that a port would break.
  bool borrowHeader(const Source &S, const LegacyPass &P);
  /// Puts that text back, and has the users of an analysis name its wrapper.
  void returnHeader(const PortedSource &Port);

  /// Puts the new classes in a header, and includes that in the source.
  void declare(const PortedSource &Port);
  /// The files as the compiler must see them, with a flag that is added to \p
  /// How. \p Port need not be connected yet.
  Overlay show(const PortedSource &Port, CompileFlags &How) const;
  /// Enters the passes in the registry, and renames functions in all callers.
  void connect(PortedSource &Port) const;

  /// The files that have one of \p Words, and whether the port may change each.
  /// With no \p Folder, the C++ of the tree and of its Git repository.
  std::map<std::string, bool> search(ArrayRef<std::string> Words,
                                     StringRef Folder = "",
                                     StringRef Extension = "") const;
  /// Makes a file with the licence and the line ends of the source.
  void create(StringRef Path, StringRef Text) const;

  /// The target is that whose folder has the source, if any does.
  std::string Root, Target, TargetFolder;
  /// What the names of the target's files and classes start with, as "PPC" in
  /// the folder "PowerPC".
  std::string Prefix;
  /// The header of the new classes, as #include names it.
  std::string Header;

private:
  explicit Tree(ChangeSet &Changes) : Changes(&Changes) {}

  /// Whether \p Path is the tree's copy of the header that declares \p D.
  bool isHeaderOf(const Source &S, const clang::Decl &D, StringRef Path) const;
  std::vector<std::string> getRegistries(Unit On) const;
  void enter(const PortedPass &P, StringRef Registry) const;
  void includeWhereUsed(const PortedPass &P) const;
  /// What -passes calls that module analysis; or nothing.
  std::string findAnalysisName(StringRef Class) const;
  void addTestTwins(const PortedPass &P) const;
  /// A pipeline is printed with a placeholder's class, and with a port's name.
  void renameInPipelineTests(const PortedPass &P) const;
  void renameCallers(const RenameMap &Renames) const;
  void walk(StringRef Folder, bool IsOwn,
            llvm::function_ref<void(StringRef, bool)> Visit) const;

  ChangeSet *Changes;
  /// The folder of a backend that is being ported, if that is not in the tree.
  std::string Outside;
  /// The source's resolved path; and that from "lib", less its extension.
  std::string SourcePath, SourceStem;
  /// The header that a class has left, and the copy of it that the flags name.
  std::string Vacated, VacatedAsRead;
  /// How #include names that header, if all its text is in the source.
  std::string Borrowed;
};

/// Strings stay as they are. With \p OnlyQualified, so does a name that has no
/// "llvm::".
Draft renameMentions(const std::string &Text, const RenameMap &Renames,
                     bool OnlyQualified = false);

/// Both must be absolute.
bool isUnder(StringRef Path, StringRef Folder);

/// The folder of the tree that the file is in, or else its own.
std::string findRoot(StringRef SourcePath);

} // namespace passport::porter

#endif // PASSPORT_PORTER_TREE_TREE_H
