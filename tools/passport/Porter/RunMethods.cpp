#include "Porter/RunMethods.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

namespace {
/// The text of one method. In a template, "@" is LLVM's namespace, "%U" what
/// the pass runs on, "%F" its IR function and "%M" its analysis manager.
class Method {
public:
  explicit Method(const RunWriter &W)
      : W(W), IsMachine(W.Plan.Pass.On == Unit::MachineFunction) {}

  template <typename... Ts>
  std::string format(absl::string_view Template, const Ts &...Values) const {
    return absl::Substitute(
        absl::StrReplaceAll(Template,
                            {{"@", W.S.Prefix},
                             {"%U", IsMachine ? "MF" : "F"},
                             {"%F", IsMachine ? "MF.getFunction()" : "F"},
                             {"%M", IsMachine ? "MFAM" : "FAM"}}),
        Values...);
  }
  template <typename... Ts>
  void add(absl::string_view Template, const Ts &...Values) {
    Text += format(Template, Values...) + "\n";
  }

  void fetchLegacy(const Binding &B);
  void fetchNew(const Binding &B, StringRef Class);
  std::string getResult(const Analysis &A, bool IfCached);
  /// Declares the input as \p Value, which is a reference to its result.
  void declare(const Binding &B, const std::string &Value);
  /// The call of the algorithm, after any statements that it needs.
  std::string callImpl(StringRef Kept, bool IsLegacy);
  void returnPreserved(const std::string &Changed);

  const RunWriter &W;
  bool IsMachine;
  bool HasIRManager = false;
  std::string Text;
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
  if (B.Of.Is == Input::OnDemand)
    add("auto $0 = [&]() -> $1 & { return $2; };", B.Name, B.Of.Of.Result,
        Value);
  else if (!B.Of.When.empty())
    add("auto *$0 = $1 ? &$2 : nullptr;", B.Name, B.Of.When, Value);
  else
    add(B.IsPointer ? "auto *$0 = &$1;" : "auto &$0 = $1;", B.Name, Value);
}

void Method::fetchLegacy(const Binding &B) {
  const Analysis &A = B.Of.Of;
  std::string Get = format(A.IsTarget        ? "$0<@TargetMachine>()"
                           : A.TakesFunction ? "$0(%F)"
                                             : "$0()",
                           A.Getter);
  if (B.Of.Is == Input::Required || B.Of.Is == Input::OnDemand)
    declare(B, format("getAnalysis<$0>().$1", A.Wrapper, Get));
  else if (B.Of.Is == Input::Configured)
    add("$0 = getAnalysis<$1>().$2;", B.declareParameter(), A.Wrapper, Get);
  else if (B.Of.Is == Input::IfAvailable)
    add("auto *$0Wrapper = getAnalysisIfAvailable<$1>();\n"
        "auto *$0 = $0Wrapper ? &$0Wrapper->$2 : nullptr;",
        B.Name, A.Wrapper, Get);
}

std::string Method::getResult(const Analysis &A, bool IfCached) {
  if (A.IsTarget)
    return IsMachine ? "MF.getTarget()" : "*Target";
  if (A.On == Unit::Module)
    return format("%M.getResult<@ModuleAnalysisManager$0FunctionProxy>(%U)"
                  ".getCachedResult<$1>(*%F.getParent())",
                  IsMachine ? "Machine" : "", A.New);
  bool IsOwn = A.On == W.Plan.Pass.On;
  if (!IsOwn && !std::exchange(HasIRManager, true))
    add("auto &FAM = "
        "MFAM.getResult<@FunctionAnalysisManagerMachineFunctionProxy>(MF)."
        "getManager();");
  return format(IsOwn ? "%M.$0<$1>(%U)" : "FAM.$0<$1>(%F)",
                IfCached ? "getCachedResult" : "getResult", A.New);
}

void Method::fetchNew(const Binding &B, StringRef Class) {
  const Analysis &A = B.Of.Of;
  if (!A.hasNewForm())
    return;
  bool IsOptional = B.Of.Is == Input::IfAvailable;
  // What lasts for a whole compilation is always at hand in the legacy manager.
  bool IsCached = IsOptional && !A.IsImmutable;
  std::string Value = getResult(A, IsCached);
  if (A.On == Unit::Module && !IsCached) {
    add("auto *$0Result = $1;\nif (!$0Result)\n"
        "@report_fatal_error(\"$2 needs $3\", false);",
        B.Name, Value, Class.str(), A.New);
    Value = A.Getter == "getMMI" ? B.Name + "Result->getMMI()"
                                 : "*" + B.Name + "Result";
  }
  if (IsCached)
    add("auto *$0 = $1;", B.Name, Value);
  else
    declare(B, Value);
  Text = absl::StrReplaceAll(Text, {{" = &*", " = "}});
}

std::string Method::callImpl(StringRef Kept, bool IsLegacy) {
  std::vector<std::string> ToConstructor, ToRun = {format("%U")};
  if (!W.Plan.Ctors.Settings.empty())
    ToConstructor.push_back(W.getSettings());
  for (const Binding &B : W.Impl.Bindings) {
    std::string Value = B.Name;
    if (B.Of.Is == Input::Skipped)
      Value = format(IsLegacy ? "skipFunction(%F)" : "%F.hasOptNone()");
    else if (B.Of.Is == Input::ThePass)
      Value = IsLegacy ? "this" : "nullptr";
    else if (B.Of.Is == Input::TheManager)
      Value = IsLegacy ? "nullptr" : "&MFAM";
    (B.ToConstructor ? ToConstructor : ToRun).push_back(Value);
  }

  std::string Object = Kept.str(), Arguments = llvm::join(ToConstructor, ", ");
  if (!W.Plan.isKept() && W.Impl.Releases) {
    add(Arguments.empty() ? "$0 Impl;" : "$0 Impl($1);", W.ImplName, Arguments);
    Object = "Impl.";
  } else if (!W.Plan.isKept()) {
    Object = format("$0($1).", W.ImplName, Arguments);
  }
  std::string Call =
      format("$0$1($2)", Object, W.Impl.RunName, llvm::join(ToRun, ", "));
  if (!W.Impl.Releases)
    return Call;
  add("bool Changed = $0;\n$1releaseMemory();", Call, Object);
  return "Changed";
}

void Method::returnPreserved(const std::string &Changed) {
  const Usage &Uses = W.Plan.Uses;
  if (Uses.PreservesAll == "")
    return add(Changed == "Changed"
                   ? "(void)$0;\nreturn @PreservedAnalyses::all();"
                   : "$0;\nreturn @PreservedAnalyses::all();",
               Changed);
  add("if (!$0$1)\nreturn @PreservedAnalyses::all();", Changed,
      Uses.PreservesAll ? " || " + *Uses.PreservesAll : "");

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

std::string RunWriter::getUnitParameter() const {
  Method M(*this);
  return M.format(M.IsMachine ? "@MachineFunction &MF" : "@Function &F");
}

std::string RunWriter::getManagerParameter() const {
  Method M(*this);
  return M.format("@$0FunctionAnalysisManager &%M",
                  M.IsMachine ? "Machine" : "");
}

std::string RunWriter::getSettings() const {
  return llvm::join(llvm::map_range(Plan.Ctors.Settings, nameOf), ", ");
}

const CXXMethodDecl *RunWriter::findMethod(const LegacyPass &Face,
                                           StringRef Name) const {
  const CXXMethodDecl *Own = Face.findOverride(Name);
  return Own ? Own : Plan.Pass.findOverride(Name);
}

bool RunWriter::isRequired(const LegacyPass &Face) const {
  // The legacy manager does these even for a function that the pass skips.
  return !Plan.Guard || findMethod(Face, "getSetProperties") ||
         findMethod(Face, "getClearedProperties");
}

std::string RunWriter::writeLegacy(StringRef Class) const {
  Method M(*this);
  M.add("bool $0::$1($2) {", Class.str(),
        Plan.Pass.findRun()->getNameAsString(), getUnitParameter());
  if (Plan.Guard)
    M.add("if (skipFunction(%F))\nreturn false;\n");
  for (const Binding &B : Impl.Bindings)
    M.fetchLegacy(B);
  std::string Call = M.callImpl("Impl.", /*IsLegacy=*/true);
  M.add("return $0;\n}", Call);
  return M.Text;
}

/// The class that holds the algorithm between functions.
static std::string writeState(const RunWriter &W, const std::string &Class) {
  Method M(W);
  const LegacyPass &P = W.Plan.Pass;
  bool Starts = P.findOverride("doInitialization"),
       Ends = P.findOverride("doFinalization");
  M.add("struct $0::State : $1 {\nusing $1::$1;", Class, W.ImplName);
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
        "std::make_shared<State>($1);\n}\n",
        Class, W.getSettings());
  return M.Text;
}

std::string RunWriter::writeNew(const LegacyPass &Face, StringRef Class) const {
  Method M(*this);
  if (llvm::any_of(ArrayRef<StringRef>{"getRequiredProperties",
                                       "getSetProperties",
                                       "getClearedProperties"},
                   [&](StringRef Name) { return findMethod(Face, Name); }))
    M.add("@MFPropsModifier _(*this, MF);");
  if (Plan.Pass.findOverride("doInitialization") ||
      Plan.Pass.findOverride("doFinalization"))
    M.add("Impl->enter(*%F.getParent());");
  if (Plan.Guard && isRequired(Face))
    M.add("if (%F.hasOptNone())\nreturn @PreservedAnalyses::all();\n");

  // Code that is handed the manager finds these there, and some mark the code.
  for (const Claim &C : Plan.Uses.Required)
    if (!C.Of.IsLazy && !C.Of.IsImmutable &&
        llvm::none_of(Impl.Bindings, [&](const Binding &B) {
          return B.Of.Is == Input::Required && B.Of.Of.New == C.Of.New;
        }))
      M.add(C.When.empty() ? "$1;" : "if ($0)\n$1;", unwrap(C.When),
            M.getResult(C.Of, /*IfCached=*/false));
  for (const Binding &B : Impl.Bindings)
    M.fetchNew(B, Class);
  M.returnPreserved(M.callImpl("Impl->", /*IsLegacy=*/false));

  std::string Manager = getManagerParameter();
  if (!StringRef(M.Text).contains("FAM"))
    Manager.erase(Manager.find('&') + 1);
  return (Plan.isKept() ? writeState(*this, Class.str()) : "") +
         M.format("@PreservedAnalyses $0::run($1, $2) {\n$3}\n", Class.str(),
                  getUnitParameter(), Manager, M.Text);
}
