// A legacy pass as its file declares it.

#ifndef PASSPORT_PORTER_READ_LEGACYPASS_H
#define PASSPORT_PORTER_READ_LEGACYPASS_H

#include "Porter/Read/Source.h"

namespace passport::porter {

enum class Unit { MachineFunction, Function, Module, Loop, Other };

/// Only a plain pass has an algorithm in its class. LLVM's headers have the
/// code of the others: a backend's instruction selector and assembly printer,
/// a pass that configures a common one, and one that makes thunks.
enum class Role { Plain, Selector, Printer, Derived, Thunks };

/// While a header's class is ported, the header's text is in the source,
/// between these lines.
inline constexpr llvm::StringLiteral BorrowedBegin = "// borrowed {\n";
inline constexpr llvm::StringLiteral BorrowedEnd = "// } borrowed\n";

/// No pipeline names a printer, so it is known by what registers it.
inline constexpr llvm::StringLiteral PrinterKey = "RegisterAsmPrinter";

struct LegacyPass {
  const clang::CXXRecordDecl *Class = nullptr;
  Unit On = Unit::Other;
  Role Is = Role::Plain;
  /// What -run-pass calls it; or a name made for it, if it is not registered.
  std::string Argument;
  bool IsRegistered = false;
  bool IsAnalysis = false;
  /// Its class is of a borrowed header, as other code needs it there.
  bool IsShared = false;
  /// The class's name, less "Pass" and "Legacy".
  std::string Stem;
  /// Whether the file has its new-PM form already.
  bool IsPorted = false;
  /// That form, unless there is a doubt which it is.
  const clang::CXXRecordDecl *Twin = nullptr;
  /// It is an alias analysis, which the new manager has with no pass.
  bool OffersAliases = false;
  /// What a pipeline may add it by: the functions that make it, the references
  /// to its ID, and its class.
  std::vector<const clang::NamedDecl *> Makers;
  /// The file's classes that derive from it, and are the passes that run.
  std::vector<LegacyPass> Variants;
  /// The definition of runOnMachineFunction or its like, or null.
  const clang::CXXMethodDecl *Run = nullptr;
  /// The definitions of the constructors that are written out.
  std::vector<const clang::CXXConstructorDecl *> Constructors;
  /// The calls of Passport's Registry::addLegacyPass that add it.
  std::vector<const clang::CallExpr *> Registrations;

  StringRef getName() const { return Class->getName(); }
  /// The first of its bases that is a pass.
  const clang::CXXRecordDecl *getBase() const;
  /// It only holds data for other passes, and has no run method.
  bool isImmutable() const { return isLLVM(getBase(), "ImmutablePass"); }
  /// The passes that run its code: its variants, or else itself.
  ArrayRef<LegacyPass> getFaces() const {
    return Variants.empty() ? ArrayRef(*this) : ArrayRef(Variants);
  }
  /// The declaration in the class, if it overrides that method; or null.
  const clang::CXXMethodDecl *findOverride(StringRef Name) const;
  bool owns(const clang::Decl &D) const { return D.getDeclContext() == Class; }
  /// The method whose definition holds that offset, or null.
  const clang::FunctionDecl *findMethodAt(const Source &S, size_t At) const;
  /// Whether \p F is no method, and makes one with `new`.
  bool isMadeBy(const clang::FunctionDecl &F) const;
  /// Whether its first maker is a function that makes nothing else.
  bool hasOwnCreator() const;
  /// Whether one of its makers has this name.
  bool hasKey(StringRef Key) const;
  /// Whether its run method never says that it changed anything.
  bool isAlwaysIdle() const;
  bool hasModuleHooks() const {
    return findOverride("doInitialization") || findOverride("doFinalization");
  }
};

inline constexpr StringRef ModuleHooks[] = {"doInitialization",
                                            "doFinalization"};
inline constexpr StringRef PropertyGetters[] = {
    "getRequiredProperties", "getSetProperties", "getClearedProperties"};

/// The methods that describe a pass to the legacy manager, and do no work.
inline bool isDescription(StringRef Method) {
  return Method == "getAnalysisUsage" || Method == "getPassName" ||
         llvm::is_contained(PropertyGetters, Method);
}

/// Whether it is one of the classes from which a pass usually derives.
bool isRootPass(const clang::CXXRecordDecl *Class);

/// The new-PM pass that is declared beside the base of \p P, or null.
const clang::CXXRecordDecl *findBaseTwin(const Source &S, const LegacyPass &P);

/// What a run method of the new manager's takes.
Unit findUnit(const clang::CXXMethodDecl &Run);

/// As in "SparcDelaySlotFiller", of "createSparcDelaySlotFillerLegacyPass".
std::string stemOf(StringRef Name);
/// As in "sparc-delay-slot-filler", of that stem.
std::string hyphenate(StringRef Stem);

/// The passes that the file defines, or whose run method it defines.
std::vector<LegacyPass> findPasses(const Source &S);

} // namespace passport::porter

#endif // PASSPORT_PORTER_READ_LEGACYPASS_H
