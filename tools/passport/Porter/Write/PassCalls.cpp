// The calls by which a hook adds, inserts, substitutes or disables a pass.

#include "Porter/Write/Builder.h"
#include "absl/strings/str_replace.h"
#include "absl/strings/substitute.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// With the comment that may name it.
std::string HookWriter::copyArgument(const Expr &Value) const {
  Span Text = S.spanOf(Value);
  Text.Begin = S.Tokens[S.tokenAt(Text.Begin) - 1].End;
  return StringRef(E.textOf(Text)).ltrim().str();
}

static const CXXBoolLiteralExpr *asLiteral(const Expr *Value) {
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(Value))
    Value = Default->getExpr();
  return dyn_cast<CXXBoolLiteralExpr>(Value->IgnoreImplicit());
}

const Twin *HookWriter::lookUp(const Expr &Argument) const {
  PassName Name = readPassName(Argument);
  std::vector<std::string> Suffixes = {"/" + llvm::utostr(Name.countWritten()),
                                       ""};
  for (auto [Index, Value] : llvm::enumerate(Name.Arguments))
    if (const CXXBoolLiteralExpr *Literal = asLiteral(Value))
      Suffixes.push_back(nameChoice(Index, Literal->getValue()));
  for (const std::string &Suffix : Suffixes)
    if (auto Found = Twins.find(Name.Key.str() + Suffix);
        Found != Twins.end() && Found->second.On != Unit::Other)
      return &Found->second;
  return nullptr;
}

std::optional<Twin> HookWriter::findTwin(const Expr &Argument) {
  const Twin *Found = lookUp(Argument);
  if (!Found)
    return std::nullopt;
  std::vector<std::pair<std::string, std::string>> Values;
  std::vector<std::string> Written;
  PassName Name = readPassName(Argument);
  for (auto [Index, Value] : llvm::enumerate(Name.Arguments)) {
    const auto *Default = dyn_cast<CXXDefaultArgExpr>(Value);
    std::string Hole = "@" + llvm::utostr(Index),
                Text = Default ? printDefault(*Default->getParam())
                               : copyArgument(*Value);
    Values.emplace_back(Hole, Text);
    // A choice by a literal is made here.
    const CXXBoolLiteralExpr *Literal = asLiteral(Value);
    if (SmallVector<StringRef> Parts;
        !Found->Passes.empty() && llvm::Regex(Hole + " \\? ([^ ]+) : ([^,)]+)")
                                      .match(Found->Passes.front(), &Parts))
      Values.emplace_back(Parts[0],
                          Literal ? Parts[Literal->getValue() ? 1 : 2].str()
                                  : "(" + Text + ")" +
                                        Parts[0].substr(Hole.size()).str());
    if (!Default)
      Written.push_back(Text);
  }
  Values.emplace_back("@*", llvm::join(Written, ", "));
  Twin Filled = *Found;
  for (std::string &Pass : Filled.Passes)
    Pass = absl::StrReplaceAll(Pass, Values);
  if (!Filled.Header.empty())
    Made.Headers.insert(Filled.Header);
  for (const auto &[Class, Declarer] : Filled.Lasting) {
    Lasting.insert(Class);
    Made.Headers.insert(Declarer);
  }
  return Filled;
}

/// Whether no machine pass can have been added when \p Place is reached. An IR
/// pass that came later would be run too early, or free the machine code.
bool HookWriter::isBeforeSelection(const Expr &Place) const {
  const auto &Method = cast<CXXMethodDecl>(S.functionOf(Place));
  StringRef Name = nameOf(&Method);
  bool AddsMachinePass = anyIn<CXXMemberCallExpr>(
      Method.getBody(), [&](const CXXMemberCallExpr &Call) {
        if (Name != "addInstSelector" || !isOwnCall(Call) ||
            S.spanOf(Call).End > S.spanOf(Place).Begin)
          return false;
        if (nameOf(Call.getMethodDecl()) != "addPass")
          return Call.getMethodDecl()->getParent() == Config.Class &&
                 addsPasses(*Call.getMethodDecl());
        const Twin *Found = lookUp(*Call.getArg(0));
        return Found && Found->On == Unit::MachineFunction;
      });
  if (Method.size_overridden_methods())
    return !AddsMachinePass &&
           llvm::is_contained({"addIRPasses", "addCodeGenPrepare", "addPreISel",
                               "addISelPrepare", "addInstSelector"},
                              Name);
  return llvm::all_of(S.usesOf(Method), [&](const Expr *Use) {
    return &S.functionOf(*Use) != &Method && isBeforeSelection(*Use);
  });
}

static StringRef classOf(const Twin &Of) {
  return Of.Passes.empty() ? "" : StringRef(Of.Passes[0]).split('(').first;
}

/// A TargetPassConfig disables or substitutes only the passes that are added by
/// their ID, and a builder all of that class.
bool HookWriter::isCaughtByClass(const Expr &Argument, const Twin &Of) const {
  return (anyIn<CallExpr>(&Argument) || anyIn<CXXNewExpr>(&Argument)) &&
         llvm::any_of(
             S.findAll<CXXMemberCallExpr>(),
             [&](const CXXMemberCallExpr *Call) {
               if (!llvm::is_contained({"disablePass", "substitutePass"},
                                       nameOf(Call->getMethodDecl())) ||
                   !Call->getNumArgs())
                 return false;
               const Twin *Found = lookUp(*Call->getArg(0));
               return Found && classOf(*Found) == classOf(Of);
             });
}

/// The hook's statement that holds \p Argument, if that adds no other pass and
/// would do the same in another hook; or null.
const Stmt *HookWriter::findMovable(const Expr &Argument) const {
  if (!Current->size_overridden_methods() || !isBeforeSelection(Argument))
    return nullptr;
  for (const Stmt *Each : Current->getBody()->children()) {
    if (anyIn<ReturnStmt>(Each))
      return nullptr;
    Span Text = S.spanOf(*Each);
    if (!Text.contains(S.spanOf(Argument).Begin))
      continue;
    size_t Adds = llvm::count_if(
        nodesIn<CXXMemberCallExpr>(Each), [](const CXXMemberCallExpr *Call) {
          return isOwnCall(*Call) && !Call->getMethodDecl()->isConst();
        });
    bool UsesLocal = anyIn<DeclRefExpr>(Each, [&](const DeclRefExpr &Use) {
      return Use.getDecl()->getParentFunctionOrMethod() &&
             !Text.contains(S.spanOf(Use.getDecl()->getLocation()).Begin);
    });
    return Adds == 1 && !UsesLocal ? Each : nullptr;
  }
  return nullptr;
}

/// Whether a builder would do with \p Of what \p Method does with its maker.
bool HookWriter::isAlike(StringRef Method, const Expr &Argument,
                         const Twin &Of) const {
  if (Method != "addPass")
    return Of.On == Unit::MachineFunction && Of.Passes.size() == 1;
  // A pass of IR functions cannot come after instruction selection.
  if (llvm::any_of(Of.Prerequisites, [](const compat::CommonTwin *Row) {
        return Row->Is == compat::CommonTwin::Function;
      }))
    return Of.On != Unit::MachineFunction && isBeforeSelection(Argument);
  if (Of.OffersAliases)
    return llvm::any_of(Config.getMachine().methods(), [](const Decl *M) {
      return nameOf(M).ends_with("DefaultAliasAnalyses");
    });
  if (Of.IsFirst)
    return findMovable(Argument);
  if (Of.On == Unit::MachineFunction)
    return !isCaughtByClass(Argument, Of);
  return Of.Passes.empty() || isBeforeSelection(Argument) ||
         (Of.On == Unit::Module &&
          !LexedText(S.readHeader(compat::GathererHeader))
               .find(compat::GatheringPass)
               .empty());
}

std::vector<std::string> HookWriter::writeAdding(const Twin &Of) {
  std::vector<std::string> Lines;
  // A loop's adaptor runs them itself.
  if (Of.On != Unit::Loop)
    for (const compat::CommonTwin *Row : Of.Prerequisites) {
      Twin Before(*Row);
      // The legacy manager runs it on optnone functions too.
      if (Before.On == Unit::Function)
        Before.Passes = {("UnskippedPass<" + classOf(Before) + ">()").str()};
      llvm::append_range(Lines, writeAdding(Before));
    }
  if (!Of.Header.empty())
    Made.Headers.insert(Of.Header);
  if (Of.On == Unit::Module && !Of.IsFirst)
    Lines.emplace_back("flushFPMsToMPM(PMW);");
  for (const std::string &Pass : Of.Passes)
    Lines.push_back(absl::Substitute(
        Of.On == Unit::Module     ? "addModulePass($0, PMW);"
        : Of.On == Unit::Function ? "addFunctionPass($0, PMW);"
        : Of.On == Unit::Loop
            ? "addFunctionPass(createFunctionToLoopPassAdaptor($0)"
              ".asLegacy(), PMW);"
            : "addMachineFunctionPass($0, PMW);",
        Pass));
  return Lines;
}

static std::string asStatement(ArrayRef<std::string> Lines) {
  return Lines.size() == 1 ? Lines.front()
                           : "{\n" + llvm::join(Lines, "\n") + "\n}";
}

/// \p Call is through a pointer that an option has set. A plugin may have
/// registered more allocators than the file does.
std::string HookWriter::writeAllocatorChoice(const CallExpr &Call) {
  std::string Text;
  for (const FunctionDecl *Each : Config.Allocators)
    Text += absl::Substitute(
        "if ($0 == $1)\n$2\nelse ", E.textOf(S.spanOf(*Call.getCallee())),
        Each->getNameAsString(),
        asStatement(writePassCall("addPass", {findReturned(*Each)})));
  return Text +
         "reportFatalUsageError(\"register allocator not supported yet\");";
}

std::vector<std::string>
HookWriter::writePassCall(StringRef Method, std::vector<const Expr *> Passes) {
  if (const Expr *Only = unwrapPass(Passes.front()); Method == "addPass") {
    const auto *Call = dyn_cast<CallExpr>(Only);
    if (isa<CXXNullPtrLiteralExpr>(Only))
      return {};
    if (const auto *Own = dyn_cast<CXXMemberCallExpr>(Only);
        Own && isOwnCall(*Own) && makesPass(*Own->getMethodDecl()))
      return {E.textOf(S.spanOf(*Own)) + ";"};
    if (Call && !Call->getDirectCallee() && !Call->getNumArgs() &&
        referent(Call->getCallee()) && !Config.Allocators.empty())
      return {writeAllocatorChoice(*Call)};
  }
  std::vector<Twin> All;
  for (const Expr *&Each : Passes) {
    if (const ConditionalOperator *Choice = asChoice(*Each)) {
      auto Branch = [&](const Expr *Taken) {
        Each = Taken;
        return asStatement(writePassCall(Method, Passes));
      };
      std::string Then = Branch(Choice->getTrueExpr());
      return {"if (" + E.textOf(S.spanOf(*Choice->getCond())) + ")\n" + Then +
              "\nelse\n" + Branch(Choice->getFalseExpr())};
    }
    std::optional<Twin> Own = findTwin(*Each);
    StringRef Key = readPassName(*Each).Key;
    std::string What = Key.empty()
                           ? "a pass of " + Config.Class->getNameAsString()
                           : Key.str();
    if (!Own)
      return {writeGap(Each->getBeginLoc(), What,
                       "no new-PM pass is known for " + What, Key)};
    if (!isAlike(Method, *Each, *Own) ||
        (!All.empty() && !Own->Prerequisites.empty()))
      return {writeGap(Each->getBeginLoc(), What,
                       "a builder would not treat " + What + " alike here")};
    // Or else it would not find the machine functions, and might free them.
    if (Own->On == Unit::Module && !Own->Passes.empty() &&
        !Own->GathersMachineCode && !isBeforeSelection(*Each))
      Own->Passes.insert(Own->Passes.begin(),
                         compat::GatheringPass.str() + "()");
    if (Own->IsFirst)
      Moved.push_back(findMovable(*Each));
    All.push_back(std::move(*Own));
  }

  // The builder makes a substitute anew for each place.
  if (Method == "substitutePass")
    return {absl::Substitute(
        "substitutePass<$0, $1>$2;", classOf(All.front()).str(),
        classOf(All.back()).str(),
        All.back().Passes.front().substr(classOf(All.back()).size()))};
  if (Method != "addPass")
    return {absl::Substitute("$0<$1>($2);", Method.str(),
                             classOf(All.front()).str(),
                             All.size() > 1 ? All.back().Passes.front() : "")};
  return writeAdding(All.front());
}
