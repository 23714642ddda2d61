// A twin that people wrote may say less of itself than its legacy pass does.
// Nothing shows that until a pipeline runs it on the wrong function.

#include "Porter/Read/Effects.h"
#include "Porter/Write/Twins.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static const FunctionDecl *findRun(const CXXRecordDecl &Twin) {
  for (const CXXMethodDecl *M : Twin.methods())
    if (findUnit(*M) <= Unit::Function)
      return M->getDefinition();
  return nullptr;
}

/// The new manager skips an optional pass for optnone, and runs any other.
static void mendSkipping(const Source &S, const LegacyPass &P,
                         const FunctionDecl &Run, std::vector<Mend> &Mends) {
  std::vector<const CallExpr *> Skips;
  for (const auto *Call : S.findAll<CallExpr>())
    if (nameOf(Call->getDirectCallee()) == "skipFunction" &&
        P.owns(S.functionOf(*Call)))
      Skips.push_back(Call);
  auto Change = [&](StringRef Old, StringRef New, StringRef Why) {
    const CXXBaseSpecifier *Base = P.Twin->bases_begin();
    if (!P.Twin->getNumBases() || !isLLVM(Base->getType()->getAsCXXRecordDecl(),
                                          Old.str() + "PassInfoMixin"))
      return;
    // As it is written: it may be wrapped, or name another class by a slip.
    StringRef Head = Lexer::getSourceText(
        CharSourceRange::getTokenRange(P.Twin->getLocation(),
                                       Base->getEndLoc()),
        S.Context.getSourceManager(), S.Context.getLangOpts());
    StringRef Name = P.Twin->getName();
    Mends.push_back({S.pathOf(*P.Twin), Head.str(),
                     (Head.split(Old.str() + "PassInfoMixin").first + New +
                      "PassInfoMixin<" + Name + ">")
                         .str(),
                     (Name + Why).str()});
  };
  if (!P.Twin->lookup(&S.Context.Idents.get("isRequired")).empty())
    return;
  if (Skips.empty())
    for (StringRef Old : {"Optional", ""})
      Change(Old, "Required", " runs on optnone functions");
  // Other pipelines may rely on a common pass.
  if (Skips.size() == 1 && findSkipGuard(S, P, *Skips[0], /*Kept=*/false) &&
      !S.hasToken(S.spanOf(Run), "hasOptNone") &&
      !P.findOverride("getSetProperties") &&
      !P.findOverride("getClearedProperties") &&
      !StringRef(S.includeOf(*P.Twin)).starts_with("llvm/"))
    Change("Required", "Optional", " skips optnone functions");
}

/// The map of virtual registers is all that an allocator leaves for the
/// rewriter, and cannot be computed again.
static void mendPreserving(const Source &S, const LegacyPass &P,
                           const FunctionDecl &Run, std::vector<Mend> &Mends) {
  const auto *Last = dyn_cast_or_null<ReturnStmt>(
      cast<CompoundStmt>(Run.getBody())->body_back());
  const auto *Choice =
      Last ? dyn_cast<ConditionalOperator>(
                 Last->getRetValue()->IgnoreUnlessSpelledInSource())
           : nullptr;
  if (Choice && readUsage(S, P).PreservesAll == "" &&
      S.hasToken(S.spanOf(Run), "VirtRegMapAnalysis") &&
      !S.hasToken(S.spanOf(*Last), "VirtRegMapAnalysis"))
    Mends.push_back({S.Path, S.textOf(S.spanOfStatement(*Last)).str(),
                     "(void)(" + S.textOf(*Choice->getCond()).str() +
                         ");\nreturn " + S.Prefix + "PreservedAnalyses::all();",
                     P.Twin->getNameAsString() + " keeps all analyses"});
}

std::vector<Mend> porter::mendTwin(const Source &S, const LegacyPass &P) {
  std::vector<Mend> Mends;
  const FunctionDecl *Run = P.Twin ? findRun(*P.Twin) : nullptr;
  if (Run && S.has(*Run) &&
      (P.Is == Role::Thunks || (P.Is == Role::Plain && P.Run))) {
    mendSkipping(S, P, *Run, Mends);
    mendPreserving(S, P, *Run, Mends);
  }
  return Mends;
}
