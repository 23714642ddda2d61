// Writes a backend's CodeGenPassBuilder beside its TargetPassConfig, where it
// sees the same options. Each hook is copied, and only the calls by which it
// adds passes are rewritten, so its conditions and its order stay exact.

#ifndef PASSPORT_PORTER_WRITE_BUILDER_H
#define PASSPORT_PORTER_WRITE_BUILDER_H

#include "Porter/Read/PassConfig.h"
#include "Porter/Write/Twins.h"

namespace passport::porter {

inline constexpr llvm::StringLiteral BuilderHeader =
    "llvm/Passes/CodeGenPassBuilder.h";

inline constexpr llvm::StringLiteral BuildParameters =
    "(ModulePassManager &MPM, ModuleAnalysisManager &MAM, raw_pwrite_stream "
    "&Out, raw_pwrite_stream *DwoOut, CodeGenFileType FileType, const "
    "CGPassBuilderOption &Opt, MCContext &Ctx, PassInstrumentationCallbacks "
    "*PIC)";

/// How the error of a gap ends.
inline constexpr llvm::StringLiteral GapMark =
    " is not ported to the new pass manager";

/// A place at which the builder stops with an error.
struct Gap {
  Refusal Why;
  /// That of the pass which it lacks, if it is for want of one.
  std::string Key;
};

/// A method of a builder. Its constructor has no name.
struct Hook {
  std::string Type, Name, Parameters, Body;
  /// The reason for the first of its gaps, or nothing.
  std::string Lack = "";

  std::string declare(StringRef Scope = "") const {
    return Type + " " + Scope.str() + Name + "(" + Parameters + ") const";
  }
  std::string getBlock() const {
    return Body.empty() ? "{}" : "{\n" + Body + "\n}";
  }
};

struct Builder {
  Hook Constructor;
  std::vector<Hook> Hooks;
  std::set<std::string> Headers;
  std::vector<Gap> Gaps;
};

Builder draftBuilder(const Source &S, const PassConfig &Config,
                     const TwinMap &Twins);

/// Adds the builder, and the definition of buildCodeGenPipeline.
void writeBuilder(const Source &S, const PassConfig &Config,
                  const Builder &Made, ChangeSet &Changes);

/// Gives the builder that people wrote in \p Path each hook of \p Made that it
/// lacks, or that says anything else. Returns the names of those.
std::vector<std::string> mendBuilder(const Source &S, const Builder &Made,
                                     StringRef Path, ChangeSet &Changes);

/// Includes in \p Path those of \p Headers that the common builder does not.
void includeForBuilder(const Source &S, const std::set<std::string> &Headers,
                       StringRef Path, ChangeSet &Changes);

/// Rewrites the bodies of the hooks, one at a time.
class HookWriter {
public:
  HookWriter(const Source &S, const PassConfig &Config, const TwinMap &Twins,
             Builder &Made);

  /// What the builder calls it.
  static StringRef rename(StringRef Name);
  static std::string rename(const clang::CXXMethodDecl &Method);
  /// "void" or "Error"; or nothing, if the builder has no such hook.
  StringRef findResult(StringRef Name) const;
  /// Whether the common builder has a method of that name.
  bool isOfBuilder(StringRef Name) const;
  /// Whether all it does is to return the TargetMachine.
  bool givesMachine(const clang::CXXMethodDecl &Method) const;
  /// Whether the builder's form of it takes the pipeline.
  static bool addsPasses(const clang::CXXMethodDecl &Method);

  std::string writeBody(const clang::CXXMethodDecl &Method);
  /// A statement that ends the compilation, for a part that is not ported.
  std::string writeGap(clang::SourceLocation At, StringRef What,
                       const llvm::Twine &Reason, StringRef Key = "");

  /// The statements that add a pass which must come before all others.
  std::string First;
  /// The module analyses that must be computed before them.
  std::set<std::string> Lasting;

private:
  void rewriteField(const clang::MemberExpr &Use);
  void rewriteCall(const clang::CXXMemberCallExpr &Call);
  void rewriteHookCall(const clang::CXXMemberCallExpr &Call);
  void rewriteReturn(const clang::ReturnStmt &Return);
  void rewriteCapture(const clang::LambdaExpr &Lambda);
  std::string writeAllocatorChoice(const clang::CallExpr &Call);
  const clang::Stmt *findMovable(const clang::Expr &Argument) const;
  bool isAlike(StringRef Method, const clang::Expr &Argument,
               const Twin &Of) const;
  std::vector<std::string> writeAdding(const Twin &Of);
  std::vector<std::string>
  writePassCall(StringRef Method, std::vector<const clang::Expr *> Passes);
  std::string copyArgument(const clang::Expr &Value) const;
  const Twin *lookUp(const clang::Expr &Argument) const;
  std::optional<Twin> findTwin(const clang::Expr &Argument);
  const clang::Stmt *findStatement(const clang::Expr &Call) const;
  void replace(const clang::Stmt &Old, ArrayRef<std::string> New);
  void leaveOut(const clang::Stmt &Part, StringRef What);
  bool isBeforeSelection(const clang::Expr &Place) const;
  bool isCaughtByClass(const clang::Expr &Argument, const Twin &Of) const;
  bool isLast(const clang::Stmt &Statement) const;

  const Source &S;
  const PassConfig &Config;
  const TwinMap &Twins;
  Builder &Made;
  LexedText Header;
  Draft E;
  const clang::CXXMethodDecl *Current = nullptr;
  /// How that names the builder's TargetMachine.
  std::string Machine;
  /// Its statements that go to `First`, and those that an error has replaced.
  std::vector<const clang::Stmt *> Moved, LeftOut;
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_BUILDER_H
