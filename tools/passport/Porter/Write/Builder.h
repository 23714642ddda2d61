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

/// A place at which the builder stops with an error.
struct Gap {
  Refusal Why;
  /// That of the pass which it lacks, if it is for want of one.
  std::string Key;
};

struct Builder {
  std::set<std::string> Headers;
  std::vector<Gap> Gaps;
};

/// Adds the builder, and the definition of buildCodeGenPipeline.
Builder writeBuilder(const Source &S, const PassConfig &Config,
                     const TwinMap &Twins, ChangeSet &Changes);

/// Rewrites the bodies of the hooks, one at a time.
class HookWriter {
public:
  HookWriter(const Source &S, const PassConfig &Config, const TwinMap &Twins,
             Builder &Made);

  /// What the builder calls it.
  static StringRef rename(StringRef Name);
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

private:
  void rewriteField(const clang::MemberExpr &Use);
  void rewriteCall(const clang::CXXMemberCallExpr &Call);
  void rewriteHookCall(const clang::CXXMemberCallExpr &Call);
  void rewriteReturn(const clang::ReturnStmt &Return);
  std::vector<std::string>
  writePassCall(StringRef Method, std::vector<const clang::Expr *> Passes);
  std::string copyArgument(const clang::Expr &Value) const;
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
};

} // namespace passport::porter

#endif // PASSPORT_PORTER_WRITE_BUILDER_H
