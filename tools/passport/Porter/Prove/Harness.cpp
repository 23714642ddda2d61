// Makes a Passport plugin of a source that knows nothing of Passport.

#include "Porter/Prove/Proof.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "absl/strings/escaping.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

std::vector<std::string> porter::findOptions(const Source &S) {
  std::vector<std::string> Names;
  for (const clang::Decl *D : make_filter_range(S.TopLevel, isOption))
    if (const clang::Expr *Value = cast<clang::VarDecl>(D)->getInit())
      for (const clang::Stmt *Argument : Value->IgnoreImplicit()->children())
        if (const auto *Name = dyn_cast<clang::StringLiteral>(
                cast<clang::Expr>(Argument)->IgnoreParenImpCasts()))
          Names.emplace_back(Name->getBytes());
  return Names;
}

static std::string literal(StringRef Text) {
  return '"' + absl::CEscape(Text.str()) + '"';
}

Expected<std::string> porter::parsePosition(StringRef Text) {
  auto [How, Rest] = Text.split(':');
  auto [Pass, Instance] = Rest.split(',');
  unsigned Number = 0;
  if (!is_contained({"after", "before", "replace"}, How) || Pass.empty() ||
      (!Instance.empty() && Instance.getAsInteger(10, Number)))
    return createStringError("--at takes after:PASS, before:PASS or "
                             "replace:PASS, and not " +
                             quote(Text));
  return absl::Substitute("passport::$0($1$2)", How.str(), literal(Pass),
                          Instance.empty() ? ""
                                           : ", " + std::to_string(Number));
}

/// LLVM may hold this very pass. Its options then give way to the source's, and
/// the source's pass takes another name. The source may also place its pass,
/// and then only the proof does.
constexpr char Head[] = R"(#include "passport/Plugin.h"
#include "llvm/Target/RegisterTargetPassConfigCallback.h"
namespace llvm {
struct PassportUnusedHook {
  PassportUnusedHook(PassConfigCallback) {}
};
}
#define RegisterTargetPassConfigCallback PassportUnusedHook
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/Support/CommandLine.h"
static const bool PassportHasFreedOptions = [] {
  for (const char *Name : {$0""})
    if (llvm::cl::Option *Taken = llvm::cl::getRegisteredOptions().lookup(Name))
      Taken->removeArgument();
  return true;
}();
#pragma push_macro("PASSPORT_PLUGIN")
#undef PASSPORT_PLUGIN
#define PASSPORT_PLUGIN(...)
#define llvmGetPassPluginInfo passportUnusedPluginInfo
#line 1 $1
$2
#line 1 "the proof's plugin"
#undef llvmGetPassPluginInfo
#pragma pop_macro("PASSPORT_PLUGIN")
static llvm::TargetMachine *PassportTarget;
static void passportAddPasses(passport::Registry &R) {
  PassportTarget = &R.getTargetMachine();
$3}
PASSPORT_PLUGIN("proof", passportAddPasses)
)";

constexpr char HandPorted[] = R"(  {
    $0
    $1
    static const bool IsTaken = llvm::Pass::lookupPassInfo(llvm::StringRef($2)) &&
                                !llvm::Pass::lookupPassInfo(&PassportLegacy::ID);
    R.addLegacyPass<PassportLegacy, PassportTwin>(
        IsTaken ? llvm::StringLiteral($2 "-copy") : llvm::StringLiteral($2), $3);
  }
)";

constexpr char Declared[] =
    R"(  static const bool IsTaken$0 = llvm::Pass::lookupPassInfo($1::Name);
  if (IsTaken$0)
    R.addPass<PassportCopy$0>($2, $1{$3});
  else
    R.addPass<$1>($2$4);
)";

/// A plugin makes its passes with no arguments.
static std::string bindArguments(StringRef Name, StringRef Class,
                                 StringRef Arguments) {
  return absl::Substitute(Arguments.empty()
                              ? "using $0 = ::$1;"
                              : "struct $0 : ::$1 { $0() : ::$1($2) {} };",
                          Name.str(), Class.str(), Arguments.str());
}

static std::string getTwinArguments(const PortedPass &P,
                                    const ProofRequest &Request) {
  std::vector<std::string> All;
  if (P.TakesTarget)
    All.emplace_back("*PassportTarget");
  for (const std::string &Getter : P.ConfigGetters)
    All.push_back("std::unique_ptr<llvm::TargetPassConfig>(PassportTarget->"
                  "createPassConfig("
                  "*std::make_unique<llvm::legacy::PassManager>()))->" +
                  Getter + "()");
  if (!Request.Arguments.empty())
    All.push_back(Request.Arguments);
  return join(All, ", ");
}

std::string porter::writeHarness(const ProofSources &Sources, bool IsNew,
                                 const ProofRequest &Request) {
  std::string Options, Copies, Additions;
  for (const std::string &Name : Sources.Options)
    Options += literal(Name) + ", ";
  std::string Position =
      Request.Position.empty() ? "passport::Position()" : Request.Position;
  std::string MoreArguments =
      Request.Arguments.empty() ? "" : ", " + Request.Arguments;

  for (auto [Index, P] : enumerate(Sources.Passes)) {
    if (IsNew && P.LegacyClass.empty()) {
      Copies +=
          absl::Substitute("\nstruct PassportCopy$0 : $1 { static constexpr "
                           "llvm::StringLiteral Name = $2; };",
                           Index, P.NewClass, literal(P.Argument + "-copy"));
      Additions += absl::Substitute(Declared, Index, P.NewClass, Position,
                                    Request.Arguments, MoreArguments);
      continue;
    }
    Additions += absl::Substitute(
        HandPorted,
        bindArguments("PassportLegacy", IsNew ? P.LegacyClass : P.OldClass,
                      Request.Arguments),
        IsNew ? bindArguments("PassportTwin", P.NewClass,
                              getTwinArguments(P, Request))
              : "using PassportTwin = void;",
        literal(P.Argument), Position);
  }

  return absl::Substitute(
      Head, Options, literal(Sources.Path),
      dropByteOrderMark(IsNew ? Sources.New : Sources.Old).str() + Copies,
      Additions);
}

constexpr char Linked[] = R"(#include "passport/Plugin.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/IR/LegacyPassManager.h"
#line 1 $0
$1
#line 1 "the proof's twins"
static llvm::TargetMachine *PassportTarget;
static const bool PassportIsLinked =
    passport::detail::addLinkedPasses([](passport::Registry &R) {
  PassportTarget = &R.getTargetMachine();
$2});
)";

/// The target adds the legacy pass. Its constructor may be what registers it.
constexpr char LinkedPass[] = R"(  {
    $0
    $1
    PassportLegacy Registers;
    R.addLegacyPass<PassportLegacy, PassportTwin>($2);
  }
)";

std::string porter::writeLinkedHarness(const ProofSources &Sources,
                                       const ProofRequest &Request) {
  std::string Additions;
  for (const PortedPass &P : Sources.Passes)
    Additions += absl::Substitute(
        LinkedPass,
        bindArguments("PassportLegacy", P.LegacyClass, Request.Arguments),
        bindArguments("PassportTwin", P.NewClass, getTwinArguments(P, Request)),
        literal(P.Argument));
  return absl::Substitute(Linked, literal(Sources.Path),
                          dropByteOrderMark(Sources.New).str(), Additions);
}
