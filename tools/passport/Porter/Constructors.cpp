#include "Porter/Constructors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Regex.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

std::vector<const CXXConstructorDecl *>
porter::findConstructors(const LegacyPass &P) {
  std::vector<const CXXConstructorDecl *> Found;
  for (const CXXConstructorDecl *C : P.Class->ctors())
    if (C->isUserProvided() && C->getDefinition())
      Found.push_back(cast<CXXConstructorDecl>(C->getDefinition()));
  return Found;
}

static bool usesParameter(const Stmt *Node) {
  return anyIn<DeclRefExpr>(Node, [](const DeclRefExpr &Use) {
    return isa<ParmVarDecl>(Use.getDecl()) &&
           isa<CXXConstructorDecl>(Use.getDecl()->getDeclContext());
  });
}

static bool isSetting(const LegacyPass &P, const FieldDecl &Field) {
  for (const CXXMethodDecl *M : P.Class->methods())
    if (isDescription(nameOf(M)) && mentions(M->getBody(), &Field))
      return true;
  std::vector<const CXXConstructorDecl *> All = findConstructors(P);
  bool HasChoice =
      llvm::count_if(All, [](const CXXConstructorDecl *C) {
        return !C->isDelegatingConstructor() ||
               anyIn<CXXThisExpr>(C->getBody(), [](auto &) { return true; });
      }) > 1;
  for (const CXXConstructorDecl *C : All) {
    for (const CXXCtorInitializer *Init : C->inits())
      if (Init->isWritten() && Init->getMember() == &Field &&
          (HasChoice || usesParameter(Init->getInit())))
        return true;
    // Statements may pass an argument on through local variables.
    if (mentions(C->getBody(), &Field) &&
        (HasChoice || usesParameter(C->getBody())))
      return true;
  }
  return false;
}

Expected<Constructors> Constructors::read(const Source &S,
                                          const LegacyPass &P) {
  Constructors Made(S);
  for (const FieldDecl *Field : P.Class->fields())
    if (isSetting(P, *Field))
      Made.Settings.push_back(Field);
  for (const CXXConstructorDecl *C : P.Class->ctors())
    if (C->isUserProvided() && !C->getDefinition())
      return S.refuse(C->getLocation(), "elsewhere",
                      "a constructor is defined in another file",
                      "move its definition into this one");
  for (const CXXConstructorDecl *C : findConstructors(P))
    if (usesParameter(C->getBody()) &&
        anyIn<CXXMemberCallExpr>(
            C->getBody(), [&](const CXXMemberCallExpr &Call) {
              return Call.getMethodDecl() && P.owns(*Call.getMethodDecl());
            }))
      return S.refuse(C->getLocation(), "constructor",
                      "its constructor uses an argument, and calls a method",
                      "have the constructor only store its arguments");
  return Made;
}

unsigned Constructors::ownerOf(const CXXCtorInitializer &Init) const {
  if (Init.isDelegatingInitializer())
    return Legacy | New;
  if (Init.isBaseInitializer())
    return derivesFrom(*Init.getBaseClass()->getAsCXXRecordDecl(), "Pass")
               ? Legacy
               : Impl;
  return llvm::is_contained(Settings, Init.getMember()) ? Legacy | New : Impl;
}

unsigned Constructors::ownerOf(const CXXConstructorDecl &Ctor,
                               const Stmt &Statement) const {
  auto IsRegistry = [](const Expr &E) {
    return isLLVM(E.getType()->getPointeeCXXRecordDecl(), "PassRegistry") ||
           isLLVM(E.getType()->getAsCXXRecordDecl(), "PassRegistry");
  };
  if (anyIn<Expr>(&Statement, IsRegistry))
    return Legacy;
  bool SetsUpAlgorithm =
      anyIn<MemberExpr>(Ctor.getBody(), [&](const MemberExpr &Use) {
        return Use.getMemberDecl()->getDeclContext() == Ctor.getParent() &&
               !llvm::is_contained(Settings, Use.getMemberDecl());
      });
  return SetsUpAlgorithm ? Impl : Legacy | New;
}

std::vector<const CXXCtorInitializer *>
Constructors::getInitializers(const CXXConstructorDecl &Ctor,
                              unsigned For) const {
  std::vector<const CXXCtorInitializer *> Found;
  llvm::copy_if(Ctor.inits(), std::back_inserter(Found),
                [&](const CXXCtorInitializer *Init) {
                  return Init->isWritten() && (ownerOf(*Init) & For);
                });
  return Found;
}

std::vector<const Stmt *>
Constructors::getStatements(const CXXConstructorDecl &Ctor,
                            unsigned For) const {
  std::vector<const Stmt *> Found;
  llvm::copy_if(Ctor.getBody()->children(), std::back_inserter(Found),
                [&](const Stmt *Each) { return ownerOf(Ctor, *Each) & For; });
  return Found;
}

static bool isConstant(const VarDecl &Variable) {
  QualType Type = Variable.getType();
  return isOption(Variable) ||
         (Type.isConstant(Variable.getASTContext()) && !Type->isPointerType());
}

/// The standard library's classes, and LLVM's own, are made and destroyed with
/// no effect but on themselves.
static bool isOfLibrary(const Source &S, const CXXRecordDecl &Class) {
  StringRef File = S.fileOf(Class);
  return Class.isInStdNamespace() ||
         llvm::Regex("llvm/(ADT|Analysis|CodeGen|IR|MC|Support|Target)/")
             .match(File);
}

/// Whether running \p Node again could be noticed, or give another value.
static bool hasEffects(const Source &S, const Stmt *Node) {
  if (!Node)
    return false;
  auto IsOwn = [](const Expr *E) {
    const ValueDecl *D = referent(E);
    const auto *Local = dyn_cast_or_null<VarDecl>(D);
    return isa_and_nonnull<FieldDecl>(D) || (Local && Local->hasLocalStorage());
  };
  // A global may have changed since the pass was made, but for an option.
  if (const auto *Name = dyn_cast<DeclRefExpr>(Node))
    if (const auto *Variable = dyn_cast<VarDecl>(Name->getDecl());
        Variable && Variable->hasGlobalStorage() && !isConstant(*Variable))
      return true;
  if (const auto *Set = dyn_cast<BinaryOperator>(Node);
      Set && Set->isAssignmentOp() && !IsOwn(Set->getLHS()))
    return true;
  if (const auto *Step = dyn_cast<UnaryOperator>(Node);
      Step && Step->isIncrementDecrementOp() && !IsOwn(Step->getSubExpr()))
    return true;
  if (const auto *Call = dyn_cast<CallExpr>(Node)) {
    const FunctionDecl *Callee = Call->getDirectCallee();
    const auto *OnObject = dyn_cast<CXXMemberCallExpr>(Call);
    bool IsQuiet = Callee && !S.has(*Callee) && OnObject &&
                   (OnObject->getMethodDecl()->isConst() ||
                    IsOwn(OnObject->getImplicitObjectArgument()));
    if (!IsQuiet && !(Callee && Callee->isConstexpr()))
      return true;
  }
  if (const auto *Made = dyn_cast<CXXConstructExpr>(Node);
      Made && !isOfLibrary(S, *Made->getConstructor()->getParent())) {
    const CXXConstructorDecl &Used = *Made->getConstructor();
    const auto *Ctor = cast_or_null<CXXConstructorDecl>(Used.getDefinition());
    const CXXDestructorDecl *End = Used.getParent()->getDestructor();
    // The bodies in a header are not read.
    if ((Used.isUserProvided() && !(Ctor && Ctor->getBody())) ||
        (End && End->isUserProvided() && !End->hasTrivialBody()) ||
        (Ctor &&
         (hasEffects(S, Ctor->getBody()) ||
          llvm::any_of(Ctor->inits(), [&](const CXXCtorInitializer *Init) {
            return hasEffects(S, Init->getInit());
          }))))
      return true;
  }
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(Node))
    return hasEffects(S, Default->getExpr());
  return isa<CXXNewExpr>(Node) ||
         llvm::any_of(Node->children(),
                      [&](const Stmt *Child) { return hasEffects(S, Child); });
}

bool Constructors::hasEffects(const LegacyPass &P) const {
  for (const CXXConstructorDecl *Ctor : findConstructors(P)) {
    for (const CXXCtorInitializer *Init : Ctor->inits())
      if (ownerOf(*Init) == Impl && ::hasEffects(*S, Init->getInit()))
        return true;
    for (const Stmt *Each : getStatements(*Ctor, Impl))
      if (::hasEffects(*S, Each))
        return true;
  }
  return false;
}

void Constructors::trim(const CXXConstructorDecl &Ctor, unsigned For,
                        Edits &E) const {
  for (const Stmt *Each : Ctor.getBody()->children())
    if (!(ownerOf(Ctor, *Each) & For))
      E.remove(S->spanOfStatement(*Each));

  std::vector<const CXXCtorInitializer *> All = getInitializers(Ctor, ~0U),
                                          Kept = getInitializers(Ctor, For);
  if (All.size() == Kept.size())
    return;
  Span List{S->Text.size(), 0};
  for (const CXXCtorInitializer *Init : All) {
    Span One = S->spanOf(Init->getSourceRange());
    List = {std::min(List.Begin, One.Begin), std::max(List.End, One.End)};
  }
  List.Begin = S->Tokens[S->tokenAt(List.Begin) - 1].Begin;
  std::string Text;
  for (const CXXCtorInitializer *Init : Kept)
    Text += (Text.empty() ? ": " : ", ") +
            E.apply(S->spanOf(Init->getSourceRange()));
  E.replace(List, Text);
}

/// The legacy ID, which a base class is handed.
static bool isID(QualType Type) {
  return Type->isReferenceType() && Type->getPointeeType()->isCharType();
}

std::string Constructors::renderNew(const CXXConstructorDecl &Ctor,
                                    StringRef Class, ArrayRef<Extra> Extras,
                                    const Edits &E, std::string &Apart) const {
  auto TextOf = [&](SourceRange Range) { return E.apply(S->spanOf(Range)); };
  std::vector<std::string> Parameters, WithDefaults, Initializers;
  for (const Extra &Each : Extras) {
    Parameters.push_back(Each.Parameter);
    Initializers.push_back(Each.Initializer);
  }
  WithDefaults = Parameters;
  for (auto [Defined, Declared] :
       llvm::zip(Ctor.parameters(), Ctor.getFirstDecl()->parameters())) {
    if (isID(Defined->getType()))
      continue;
    Span Text = S->spanOf(Defined->getSourceRange());
    if (Defined == Declared && Declared->hasDefaultArg())
      Text.End =
          S->Tokens
              [S->tokenAt(S->spanOf(Declared->getDefaultArgRange()).Begin) - 2]
                  .End;
    Parameters.push_back(E.apply(Text));
    WithDefaults.push_back(Parameters.back());
    if (Declared->hasDefaultArg())
      WithDefaults.back() += " = " + TextOf(Declared->getDefaultArgRange());
  }

  bool IsLocal = false;
  auto NoteLocals = [&](const Stmt *Node) {
    IsLocal |= anyIn<DeclRefExpr>(Node, [&](const DeclRefExpr &Use) {
      return Use.getDecl()->getDeclContext()->isFileContext() &&
             S->has(*Use.getDecl());
    });
  };
  for (const CXXCtorInitializer *Init : getInitializers(Ctor, Legacy | New)) {
    NoteLocals(Init->getInit());
    if (Init->isMemberInitializer()) {
      Initializers.push_back(TextOf(Init->getSourceRange()));
      continue;
    }
    // The base of a variant is the same class under the new manager.
    const auto *Call =
        cast<CXXConstructExpr>(Init->getInit()->IgnoreImplicit());
    std::vector<std::string> Arguments;
    for (const Extra &Each : Extras)
      Arguments.push_back(Each.Name);
    for (auto [Value, Parameter] :
         llvm::zip(Call->arguments(), Call->getConstructor()->parameters()))
      if (!isID(Parameter->getType()) && !isa<CXXDefaultArgExpr>(Value))
        Arguments.push_back(TextOf(Value->getSourceRange()));
    if (!Init->isDelegatingInitializer() && Call->getNumArgs() < 2)
      continue;

    Initializers = {(Class + "(" + llvm::join(Arguments, ", ") + ")").str()};
  }

  std::string Body;
  for (const Stmt *Each : getStatements(Ctor, New)) {
    NoteLocals(Each);
    Body += E.apply(S->spanOfStatement(*Each)) + "\n";
  }
  std::string Head = ((Parameters.size() == 1 ? "explicit " : "") + Class +
                      "(" + llvm::join(WithDefaults, ", ") + ")")
                         .str();
  std::string Rest = (Initializers.empty() ? "" : " : ") +
                     llvm::join(Initializers, ", ") + " {" +
                     (Body.empty() ? "" : "\n") + Body + "}\n";
  if (!IsLocal)
    return Head + Rest;
  Apart += (Class + "::" + Class + "(" + llvm::join(Parameters, ", ") + ")" +
            Rest + "\n")
               .str();
  return Head + ";\n";
}
