// The two wrappers' run methods, each of which fetches the algorithm's inputs
// from its own manager.

#include "Porter/Write/Parts.h"
#include "absl/strings/str_replace.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

std::string Templates::expand(StringRef Template) const {
  std::string Type = IsMachine  ? "MachineFunction"
                     : IsModule ? "Module"
                     : IsLoop   ? "Loop"
                                : "Function";
  std::string Name = IsMachine ? "MF" : Type.substr(0, 1);
  std::string Function = IsMachine ? "MF.getFunction()" : "F";
  std::string Filled = absl::StrReplaceAll(
      Template.str(),
      {{"%P", IsLoop ? "@Loop *L, @LPPassManager &" : "%u &%U"},
       {"%N", StaysLoop ? "@Loop &L, %m &, @LoopStandardAnalysisResults &AR, "
                          "@LPMUpdater &"
              : IsLoop  ? "@Function &F, @FunctionAnalysisManager &FAM"
              : Plan.needsModule() ? "@Module &M, @ModuleAnalysisManager &MAM"
                                   : "%u &%U, %m &%M"}});
  return absl::StrReplaceAll(
      Filled,
      {{"@", S.Prefix},
       {"%U", Name},
       {"%F", Function},
       {"%K", IsModule || IsLoop ? "skip" + Type + "(" + Name + ")"
                                 : "skipFunction(" + Function + ")"},
       {"%M", Name + "AM"},
       {"%u", S.Prefix + Type},
       {"%m", S.Prefix + Type + "AnalysisManager"},
       {"%S", llvm::join(llvm::map_range(Plan.Settings, nameOf), ", ")}});
}

namespace {
/// The text of one method.
struct Method : Templates {
  template <typename... Ts> void add(StringRef Template, const Ts &...Values) {
    Text += format(Template, Values...) + "\n";
  }

  void fetchLegacy(const Binding &B);
  void fetchNew(const Binding &B, StringRef Class);
  std::string getResult(const Analysis &A, bool IfCached);
  /// The manager of IR functions' analyses.
  std::string getIRManager();
  void fetchAll(StringRef Class);
  /// Declares a loop's function, if the text needs it. \p Loop ends in "." or
  /// "->".
  void nameFunction(StringRef Loop);
  /// Declares the input as \p Value, which is a reference to its result.
  void declare(const Binding &B, const std::string &Value);
  /// The call of the algorithm, after any statements that it needs.
  std::string callImpl(StringRef Kept, bool IsLegacy);
  void returnPreserved(const std::string &Changed);

  bool HasIRManager = false;
  std::string Text{};
};
} // namespace

/// Without parentheses round the whole.
static std::string unwrap(const Condition &When) {
  int Depth = 0;
  for (char C : StringRef(When).drop_back()) {
    Depth += (C == '(') - (C == ')');
    if (!Depth)
      return When;
  }
  return When.size() > 1 ? When.substr(1, When.size() - 2) : When;
}

void Method::declare(const Binding &B, const std::string &Value) {
  if (B.Is == Input::OnDemand)
    add("auto $0 = [&]() -> $1 & { return $2; };", B.Name, B.Of.Result, Value);
  else if (B.Is == Input::PerFunction)
    add("auto $0 = [&]($1@Function &Fn) -> $2 & { $3; };", B.Name,
        B.hasConstSubject() ? "const " : "", B.Of.Result, Value);
  else if (!B.When.empty())
    add("auto *$0 = $1 ? &$2 : nullptr;", B.Name, B.When, Value);
  else if (B.IsPointer && Value.front() == '*' && !B.Of.IsBoxed)
    add("auto *$0 = $1;", B.Name, Value.substr(1));
  else
    add(B.IsPointer ? "auto *$0 = &$1;" : "auto &$0 = $1;", B.Name, Value);
}

void Method::fetchLegacy(const Binding &B) {
  const Analysis &A = B.Of;
  std::string Get = format(A.IsTarget        ? "$0<@TargetMachine>()"
                           : A.TakesFunction ? "$0(%F)"
                           : !A.TakesModule  ? "$0()"
                           : IsModule        ? "$0(M)"
                                             : "$0(*%F.getParent())",
                           A.Getter);
  if (B.Is == Input::Required || B.Is == Input::OnDemand)
    declare(B, format("getAnalysis<$0>().$1", A.Wrapper, Get));
  else if (B.Is == Input::PerFunction)
    declare(B, format(A.TakesFunction ? "return getAnalysis<$0>().$1(Fn)"
                                      : "return getAnalysis<$0>(Fn).$1()",
                      A.Wrapper, A.Getter));
  else if (B.Is == Input::Configured)
    add("$0 = getAnalysis<$1>().$2;", B.declare(), A.Wrapper, Get);
  else if (A.IsAbsent)
    add("auto *$0 = getAnalysisIfAvailable<$1>();", B.Name, A.Wrapper);
  else if (B.Is == Input::IfAvailable)
    add("auto *$0Wrapper = getAnalysisIfAvailable<$1>();\n"
        "auto *$0 = $0Wrapper ? $3$0Wrapper->$2 : nullptr;",
        B.Name, A.Wrapper, Get, A.GivesPointer ? "" : "&");
}

std::string Method::getIRManager() {
  if ((IsMachine || IsModule) && !std::exchange(HasIRManager, true))
    add("auto &FAM = %M.getResult<@FunctionAnalysisManager$0Proxy>(%U)."
        "getManager();",
        IsMachine ? "MachineFunction" : "Module");
  return "FAM";
}

std::string Method::getResult(const Analysis &A, bool IfCached) {
  if (Plan.gathersMachineCode() && (A.IsTarget || A.Getter == "getMMI"))
    return A.IsTarget ? "Gathered.getTarget()" : "Gathered";
  if (A.IsTarget)
    return IsMachine ? "MF.getTarget()" : "*Target";
  if (StaysLoop)
    return format(IfCached ? "&AR.$0" : "AR.$0",
                  compat::lookUp(compat::LoopResults,
                                 StringRef(A.New).substr(S.Prefix.size())));
  if (A.On == Unit::Module && Plan.needsModule())
    return format("$2MAM.$0<$1>(M)", IfCached ? "getCachedResult" : "getResult",
                  A.New, A.IsBoxed ? "*" : "");
  if (A.On == Unit::Module && !IsModule)
    return format("%M.getResult<@ModuleAnalysisManager$0FunctionProxy>(%U)"
                  ".getCachedResult<$1>(*%F.getParent())",
                  IsMachine ? "Machine" : "", A.New);
  bool IsOwn = A.On == Plan.Pass.On;
  return format(IsOwn ? "$0$1.$2<$3>(%U)" : "$0$1.$2<$3>(%F)",
                A.IsBoxed ? "*" : "", IsOwn ? expand("%M") : getIRManager(),
                IfCached ? "getCachedResult" : "getResult", A.New);
}

void Method::fetchNew(const Binding &B, StringRef Class) {
  const Analysis &A = B.Of;
  if (A.IsAbsent)
    return add("// The new pass manager has no such analysis yet.\n"
               "$0 = nullptr;",
               B.declare());
  if (!A.hasNewForm() || B.Is == Input::Configured)
    return;
  if (B.Is == Input::PerFunction) {
    // The pass may have changed the function since it last asked.
    return declare(
        B, format(A.IsImmutable
                      ? "return $0.getResult<$1>($2)"
                      : "$0.invalidate($2, @PreservedAnalyses::none());\n"
                        "return $0.getResult<$1>($2)",
                  getIRManager(), A.New,
                  expand(B.hasConstSubject() ? "const_cast<@Function &>(Fn)"
                                             : "Fn")));
  }
  if (A.GivesPointer)
    return add("auto *$0Result = $1;\n"
               "auto *$0 = $0Result ? $0Result->$2() : nullptr;",
               B.Name, getResult(A, /*IfCached=*/true), A.Getter);
  bool IsOptional = B.Is == Input::IfAvailable;
  // What lasts for a whole compilation is always at hand in the legacy manager.
  bool IsCached = IsOptional && !A.IsImmutable;
  std::string Value = getResult(A, IsCached);
  if (A.On == Unit::Module && !IsModule && !Plan.needsModule() && !IsCached) {
    add("auto *$0Result = $1;\nif (!$0Result)\n"
        "@report_fatal_error(\"$2 needs $3\", false);",
        B.Name, Value, Class, A.New);
    Value = A.Getter == "getMMI" ? B.Name + "Result->getMMI()"
                                 : (A.IsBoxed ? "**" : "*") + B.Name + "Result";
  }
  if (IsCached)
    add("auto *$0 = $1;", B.Name, Value);
  else
    declare(B, Value);
}

std::string Method::callImpl(StringRef Kept, bool IsLegacy) {
  std::vector<std::string> ToConstructor,
      ToRun = {format(StaysLoop && !IsLegacy ? "&L" : "%U")};
  if (!Plan.Settings.empty())
    ToConstructor.push_back(expand("%S"));
  for (const Binding &B : Plan.Bindings) {
    std::string Value = B.Name;
    if (B.Is == Input::Skipped)
      Value = format(IsLegacy ? "%K" : IsModule ? "false" : "%F.hasOptNone()");
    else if (B.Is == Input::KeepsLCSSA)
      Value = format(IsLegacy    ? "mustPreserveAnalysisID(@LCSSAID)"
                     : StaysLoop ? "true"
                                 : "false");
    else if (B.Is == Input::ThePass)
      Value = IsLegacy ? "this" : "nullptr";
    else if (B.Is == Input::TheManager)
      Value = IsLegacy ? "nullptr" : "&MFAM";
    (B.ToConstructor ? ToConstructor : ToRun).push_back(Value);
  }

  std::string Object = Kept.str(), Arguments = llvm::join(ToConstructor, ", ");
  if (!Plan.isKept() && Plan.Releases) {
    add(Arguments.empty() ? "$0 Impl;" : "$0 Impl($1);", Plan.ImplName,
        Arguments);
    Object = "Impl.";
  } else if (!Plan.isKept()) {
    Object = format("$0($1).", Plan.ImplName, Arguments);
  }
  std::string Call =
      format("$0$1($2)", Object, Plan.RunName, llvm::join(ToRun, ", "));
  if (!Plan.Releases || Plan.Pass.IsAnalysis)
    return Call;
  std::string Result = IsLoop ? "LoopChanged" : "Changed";
  add("bool $0 = $1;\n$2releaseMemory();", Result, Call, Object);
  return Result;
}

void Method::returnPreserved(const std::string &Changed) {
  const Usage &Uses = Plan.Uses;
  // The legacy manager drops analyses whatever a pass returns, so some passes
  // change code and always return false.
  if (Uses.PreservesAll == "" ||
      (Plan.Pass.isAlwaysIdle() && !Uses.PreservesAll))
    add(StringRef(Changed).ends_with("Changed") ? "(void)$0;" : "$0;", Changed);
  else if (Plan.Pass.isAlwaysIdle())
    add("(void)$0;\nif ($1)\nreturn @PreservedAnalyses::all();", Changed,
        unwrap(*Uses.PreservesAll));
  else
    add("if (!$0$1)\nreturn @PreservedAnalyses::all();", Changed,
        Uses.PreservesAll ? " || " + *Uses.PreservesAll : "");
  if (Uses.PreservesAll == "")
    return add("return @PreservedAnalyses::all();");
  if (StaysLoop)
    return add("return @getLoopPassPreservedAnalyses();");

  std::string Base =
      format(IsMachine ? "@getMachineFunctionPassPreservedAnalyses()"
                       : "@PreservedAnalyses::none()");
  if (!Uses.PreservesCFG && Uses.Preserved.empty())
    return add("return $0;", Base);
  add(IsMachine ? "\nauto PA = $0;" : "\n@PreservedAnalyses PA;", Base);
  auto Keep = [&](const Condition &When, const std::string &Call) {
    add(When.empty() ? "PA.$1();" : "if ($0)\nPA.$1();", unwrap(When), Call);
  };
  if (Uses.PreservesCFG)
    Keep(*Uses.PreservesCFG, format("preserveSet<@CFGAnalyses>"));
  for (const Claim &C : Uses.Preserved)
    Keep(C.When, "preserve<" + C.Of.New + ">");
  add("return PA;");
}

void Method::nameFunction(StringRef Loop) {
  if (IsLoop && !LexedText(Text).find({"F"}).empty())
    Text.insert(0,
                format("@Function &F = *$0getHeader()->getParent();\n", Loop));
}

std::string porter::writeLegacyRun(const Templates &T, StringRef Class) {
  Method M{T};
  const PortPlan &Plan = T.Plan;
  if (Plan.Guard)
    M.add("if (%K)\nreturn false;\n");
  for (const Binding &B : Plan.Bindings)
    M.fetchLegacy(B);
  std::string Call = M.callImpl("Impl.", /*IsLegacy=*/true);
  M.add("return $0;", Call);
  M.nameFunction("L->");
  return M.format("bool $0::$1(%P) {\n$2}\n", Class, Plan.Pass.Run->getName(),
                  M.Text);
}

void Method::fetchAll(StringRef Class) {
  if (Plan.gathersMachineCode())
    add("@MachineModuleInfo &Gathered = $0(M, MAM);", compat::Gatherer);
  // Code that is handed the manager finds these there, and some mark the code.
  for (const Claim &C : Plan.Uses.Required)
    if (!IsModule && !StaysLoop && !C.Of.IsLazy && !C.Of.IsImmutable &&
        llvm::none_of(Plan.Bindings, [&](const Binding &B) {
          return B.Is == Input::Required && B.Of.New == C.Of.New;
        })) {
      std::string Value = getResult(C.Of, /*IfCached=*/false);
      add(C.When.empty() ? "$1;" : "if ($0)\n$1;", unwrap(C.When),
          StringRef(Value).ltrim('*'));
    }
  for (const Binding &B : Plan.Bindings)
    fetchNew(B, Class);
}

std::string porter::writeAnalysisRun(const Templates &T, StringRef Class) {
  Method M{T};
  if (const LegacyPass &P = T.Plan.Pass; P.isImmutable())
    return M.format(
        "@AnalysisKey $0::Key;\n\n$0::Result $0::run(@Module &$1, %m &) {\n"
        "Result Made{std::make_unique<$2>()};\n$3return Made;\n}\n",
        Class, P.findOverride("doInitialization") ? "M" : "", T.Plan.ImplName,
        P.findOverride("doInitialization") ? "Made->doInitialization(M);\n"
                                           : "");
  M.fetchAll(Class);
  M.add("auto Made = std::make_unique<$0>();", T.Plan.ImplName);
  std::string Call = M.callImpl("Made->", /*IsLegacy=*/false);
  return M.format("@AnalysisKey $0::Key;\n\n$0::Result $0::run(%N) {\n"
                  "$1$2;\nreturn Made;\n}\n",
                  Class, M.Text, Call);
}

/// The class that holds the algorithm between functions.
static std::string writeState(Method M, StringRef Class) {
  const LegacyPass &P = M.Plan.Pass;
  bool Starts = P.findOverride("doInitialization"),
       Ends = P.findOverride("doFinalization");
  M.add("struct $0::State : $1 {\nusing $1::$1;", Class, M.Plan.ImplName);
  if (Starts || Ends)
    M.add("\n// The new pass manager calls nothing before a module's first "
          "function, or\n// after its last.\n"
          "void enter(@Module &M) {\nif (Owner == &M)\nreturn;\n$0Owner = "
          "&M;\n$1}\n$2\n@Module *Owner = nullptr;",
          Ends ? "leave();\n" : "", Starts ? "doInitialization(M);\n" : "",
          Ends ? "void leave() {\nif "
                 "(Owner)\ndoFinalization(*Owner);\n}\n~State() { leave(); }\n"
               : "");
  M.add("};\n\nauto $0::makeState() -> std::shared_ptr<State> {\nreturn "
        "std::make_shared<State>(%S);\n}\n",
        Class);
  return M.Text;
}

constexpr char ModuleRun[] =
    R"(@PreservedAnalyses $0::run(%N) {
auto &FAM = MAM.getResult<@FunctionAnalysisManagerModuleProxy>(M).getManager();
auto RunOn = [&](@Function &F) -> @PreservedAnalyses {
$1};

auto All = @PreservedAnalyses::all();
for (@Function &F : M) {
if (F.isDeclaration()$2)
continue;
@PreservedAnalyses PA = RunOn(F);
FAM.invalidate(F, PA);
All.intersect(std::move(PA));
}
All.preserveSet<@AllAnalysesOn<@Function>>();
All.preserve<@FunctionAnalysisManagerModuleProxy>();
return All;
}
)";

std::string porter::writeNewRun(const Templates &T, const LegacyPass &Face,
                                StringRef Class) {
  Method M{T};
  const PortPlan &Plan = T.Plan;
  if (llvm::any_of(PropertyGetters,
                   [&](StringRef Name) { return Plan.findMethod(Face, Name); }))
    M.add("@MFPropsModifier _(*this, MF);");
  if (Plan.Pass.hasModuleHooks())
    M.add("Impl->enter(*%F.getParent());");
  if (Plan.Guard && Plan.isRequired(Face))
    M.add("if (%F.hasOptNone())\nreturn @PreservedAnalyses::all();\n");

  M.fetchAll(Class);
  bool Walks = T.IsLoop && !T.StaysLoop;
  // In the legacy manager's order.
  if (Walks)
    M.add("bool Changed = false;\n"
          "for (@Loop *Top : FAM.getResult<@LoopAnalysis>(F))\n"
          "for (@Loop *L : @post_order(Top)) {");
  std::string Call = M.callImpl("Impl->", /*IsLegacy=*/false);
  if (Walks)
    M.add("Changed |= $0;\n}", std::exchange(Call, "Changed"));
  M.returnPreserved(Call);
  if (T.StaysLoop)
    M.nameFunction("L.");

  std::string State = Plan.isKept() ? writeState(Method{T}, Class) : "";
  if (Plan.needsModule())
    return State + M.format(ModuleRun, Class, M.Text,
                            Plan.isRequired(Face) ? "" : " || F.hasOptNone()");

  std::string Parameters = M.expand("%N"), Manager = M.expand("%M");
  if (!T.IsLoop && !StringRef(M.Text).contains(Manager))
    Parameters.resize(Parameters.size() - Manager.size());
  return State + M.format("@PreservedAnalyses $0::run($1) {\n$2}\n", Class,
                          Parameters, M.Text);
}
