#include "Porter/ImplClass.h"
#include "clang/AST/DeclFriend.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

void porter::qualifyMembers(const Source &S, const LegacyPass &P, Span Copied,
                            StringRef Class, Edits &E) {
  llvm::StringSet<> Names;
  for (const Decl *D : P.Class->decls()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    if (!D->isImplicit() &&
        (isa<TypeDecl, VarDecl>(D) || (Method && Method->isStatic())))
      Names.insert(nameOf(cast<NamedDecl>(D)));
    if (const auto *Enum = dyn_cast<EnumDecl>(D); Enum && !Enum->isScoped())
      for (const EnumConstantDecl *Value : Enum->enumerators())
        Names.insert(Value->getName());
  }
  for (size_t I : llvm::seq(S.tokenAt(Copied.Begin), S.tokenAt(Copied.End)))
    if (Names.contains(S.token(I)) && S.token(I) != "ID" &&
        !llvm::is_contained({"::", ".", "->"}, S.token(I - 1)))
      E.replace(S.Tokens[I], (Class + "::" + S.token(I)).str());
}

static bool sharesDeclaration(const FieldDecl &Field) {
  return llvm::count_if(Field.getParent()->fields(), [&](const FieldDecl *F) {
           return F->getBeginLoc() == Field.getBeginLoc();
         }) > 1;
}

static std::string typeOf(const Source &S, const FieldDecl &Field,
                          const Edits &E) {
  if (sharesDeclaration(Field))
    return S.spell(Field.getType()) + " ";
  return E.apply({S.spanOf(Field.getSourceRange()).Begin,
                  S.spanOf(Field.getLocation()).Begin});
}

std::string porter::declareMember(const Source &S, const FieldDecl &Field,
                                  const Edits &E) {
  return typeOf(S, Field, E) +
         E.apply(S.spanOf({Field.getLocation(), Field.getEndLoc()})) + ";\n";
}

namespace {
class ClassRewriter {
public:
  ClassRewriter(const Source &S, const PortPlan &Plan, Style As, Edits &E)
      : S(S), Plan(Plan), P(Plan.Pass), As(As), E(E) {}

  ImplClass run(StringRef Name, StringRef Extra);

private:
  void removeBase();
  void removeLegacyMembers(StringRef Class);
  void removeSpecifiers(const CXXMethodDecl &Method);
  void rewriteRun();
  void rewriteHooks();
  std::string makeConstructor(StringRef Name) const;
  void settleAccess(StringRef Leading);
  void remove(const Decl &Member);

  const Source &S;
  const PortPlan &Plan;
  const LegacyPass &P;
  Style As;
  Edits &E;
  ImplClass Made;
  llvm::SmallPtrSet<const Decl *, 8> Gone, MustBePublic;
};
} // namespace

void ClassRewriter::removeBase() {
  size_t Name = S.tokenAt(S.spanOf(P.Class->getLocation()).Begin);
  std::string Others;
  for (const CXXBaseSpecifier &B : P.Class->bases())
    if (!derivesFrom(*B.getType()->getAsCXXRecordDecl(), "Pass"))
      Others += (Others.empty() ? " : " : ", ") +
                E.apply(S.spanOf(B.getSourceRange()));
  E.replace(
      {S.Tokens[Name].End, S.spanOf(P.Class->getBraceRange().getBegin()).Begin},
      Others + " ");
}

void ClassRewriter::remove(const Decl &Member) {
  Gone.insert(&Member);
  E.remove(withComments(S.Text, S.spanOf(Member)));
}

void ClassRewriter::removeSpecifiers(const CXXMethodDecl &Method) {
  Span Head = S.spanOf(Method);
  if (Method.doesThisDeclarationHaveABody() && !Method.isDefaulted())
    Head.End = S.spanOf(Method.getBody()->getSourceRange()).Begin;
  for (size_t I : llvm::seq(S.tokenAt(Head.Begin), S.tokenAt(Head.End)))
    if (S.token(I) == "virtual" && !isa<CXXDestructorDecl>(Method))
      E.replace({S.Tokens[I].Begin, S.Tokens[I + 1].Begin}, "");
    else if (S.token(I) == "override" || S.token(I) == "final")
      E.replace({S.Tokens[I - 1].End, S.Tokens[I].End}, "");
}

static bool namesPassMember(const UsingDecl &Using) {
  const CXXRecordDecl *Base = Using.getQualifier().getAsRecordDecl();
  return Base && (isLLVM(Base, "Pass") || derivesFrom(*Base, "Pass"));
}

void ClassRewriter::removeLegacyMembers(StringRef Class) {
  bool IsDeclared = As == Style::Declared;
  Edits Moved = E;
  for (const Decl *D : P.Class->decls()) {
    StringRef Name = nameOf(dyn_cast<NamedDecl>(D));
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    const auto *Ctor = dyn_cast<CXXConstructorDecl>(D);
    // It names a member of the base class that is going.
    if (const auto *Using = dyn_cast<UsingDecl>(D);
        Using && namesPassMember(*Using))
      remove(*D);
    if (D->isImplicit() ||
        !(Ctor || (Name == "ID" && isa<VarDecl>(D)) ||
          (Method && Method->size_overridden_methods() && isDescription(Name))))
      continue;
    const FunctionDecl *Defined = Method ? Method->getDefinition() : nullptr;
    if (Ctor && IsDeclared) {
      const auto *Whole = dyn_cast_or_null<CXXConstructorDecl>(Defined);
      if (!Ctor->isUserProvided())
        continue;
      constexpr unsigned Kept = Constructors::New | Constructors::Impl;
      if (Ctor == Whole && !Ctor->getNumParams() &&
          findConstructors(P).size() == 1 &&
          Plan.Ctors.getInitializers(*Whole, Kept).empty() &&
          Plan.Ctors.getStatements(*Whole, Kept).empty())
        remove(*D);
      else
        Plan.Ctors.trim(*Whole, Kept, E);
      continue;
    }

    Span Text = withComments(S.Text, S.spanOf(*D));
    qualifyMembers(S, P, Text, Class, Moved);
    if (Ctor && Ctor->isUserProvided())
      Plan.Ctors.trim(*cast<CXXConstructorDecl>(Defined), Constructors::Legacy,
                      Ctor == Defined ? Moved : E);
    bool IsLong = S.textOf(Text).contains('\n');
    Made.Removed += (IsLong ? "\n" : "") + Moved.apply(Text) +
                    (IsLong || Ctor ? "\n\n" : "\n");

    if (Name == "getPassName" && Plan.In.UsesPassName) {
      removeSpecifiers(*Method);
      if (Defined != Method && !IsDeclared)
        E.replace({S.spanOf(*Method).End - 1, S.spanOf(*Method).End},
                  " " + S.textOf(*Defined->getBody()).str());
      continue;
    }
    remove(*D);
    if (IsDeclared && Defined && Defined != Method)
      remove(*Defined);
  }
}

void ClassRewriter::rewriteRun() {
  std::string Parameters, Prologue;
  for (const Binding &B : Made.Bindings) {
    if (!B.ToConstructor)
      Parameters += ", " + B.declareParameter();
    Prologue += B.Prologue;
  }
  if (Made.Releases && As == Style::Declared)
    Prologue +=
        "\n" + S.Prefix + "scope_exit Release([this] { releaseMemory(); });";

  const CXXMethodDecl &Run = *P.findRun();
  for (const FunctionDecl *Each : Run.redecls()) {
    E.replace(S.spanOf(Each->getLocation()), Made.RunName);
    if (!Parameters.empty())
      E.insert(S.spanOf(Each->getFunctionTypeLoc().getRParenLoc()).Begin,
               Parameters);
  }
  if (!Prologue.empty())
    E.insert(S.spanOf(Run.getBody()->getBeginLoc()).End, Prologue);
  removeSpecifiers(*Run.getCanonicalDecl());
  MustBePublic.insert(Run.getCanonicalDecl());
  if (Plan.Guard)
    E.remove(*Plan.Guard);
}

static bool onlyClears(const CXXMethodDecl &Release) {
  return llvm::all_of(Release.getBody()->children(), [](const Stmt *Each) {
    const auto *Call = dyn_cast<CXXMemberCallExpr>(Each);
    return Call && nameOf(Call->getMethodDecl()) == "clear" &&
           !Call->getImplicitObjectArgument()->getType()->isPointerType() &&
           isa_and_nonnull<FieldDecl>(
               referent(Call->getImplicitObjectArgument()));
  });
}

void ClassRewriter::rewriteHooks() {
  for (const CallExpr *Call : Plan.In.BaseCalls)
    if (isa<CompoundStmt>(S.parentOf(*Call)))
      E.remove(S.spanOfStatement(*Call));
    else
      E.replace(S.spanOf(Call->getSourceRange()), "false");
  for (const CallExpr *Call : Plan.In.DumpCalls)
    E.replace(S.spanOf(Call->getSourceRange()),
              "print(" + S.Prefix + "dbgs(), nullptr)");
  if (const CXXDestructorDecl *End = P.Class->getDestructor();
      End && !End->isImplicit())
    removeSpecifiers(*End);

  // No manager prints a pass that is no analysis, but its own code may.
  for (StringRef Name :
       {"doInitialization", "doFinalization", "releaseMemory", "print"}) {
    const CXXMethodDecl *Hook = P.findOverride(Name);
    if (!Hook)
      continue;
    // An Impl that lasts for one function empties its members by dying.
    if (Name == "releaseMemory" && As == Style::Upstream && !Plan.isKept() &&
        onlyClears(*Hook) &&
        llvm::none_of(S.Functions, [&](const FunctionDecl *F) {
          return mentions(F->getBody(), Hook) ||
                 mentions(F->getBody(), Hook->getDefinition());
        })) {
      for (const FunctionDecl *Each : Hook->redecls())
        remove(*Each);
      continue;
    }
    Made.Releases |= Name == "releaseMemory";
    removeSpecifiers(*Hook);
    MustBePublic.insert(Hook);
  }
}

std::string ClassRewriter::makeConstructor(StringRef Name) const {
  std::vector<std::string> Parameters, Initializers;
  std::vector<const CXXCtorInitializer *> Own;
  std::string Body;
  for (const CXXConstructorDecl *Ctor : findConstructors(P)) {
    llvm::append_range(Own,
                       Plan.Ctors.getInitializers(*Ctor, Constructors::Impl));
    std::vector<const Stmt *> Kept =
        Plan.Ctors.getStatements(*Ctor, Constructors::Impl);
    for (const Stmt *Each : Kept)
      Body += "\n" + E.apply(withComments(S.Text, S.spanOfStatement(*Each)));
  }
  auto Copy = [](StringRef Member) {
    return (Member + "(" + Member + ")").str();
  };
  auto AddOwn = [&](const FieldDecl *Field) {
    for (const CXXCtorInitializer *Init : Own)
      if (Init->getMember() == Field)
        Initializers.push_back(E.apply(S.spanOf(Init->getSourceRange())));
  };

  for (const FieldDecl *Field : Plan.Ctors.Settings)
    Parameters.push_back(typeOf(S, *Field, E) + Field->getNameAsString());
  AddOwn(nullptr);
  for (const Binding &B : Made.Bindings) {
    if (B.ToConstructor)
      Parameters.push_back(B.declareParameter());
    if (B.ToConstructor && !B.OldMember)
      Initializers.push_back(Copy(B.Name));
  }
  for (const FieldDecl *Field : P.Class->fields())
    if (llvm::is_contained(Plan.Ctors.Settings, Field) ||
        llvm::any_of(Made.Bindings,
                     [&](const Binding &B) { return B.OldMember == Field; }))
      Initializers.push_back(Copy(Field->getName()));
    else
      AddOwn(Field);

  if (Initializers.empty() && Body.empty())
    return "";
  return ((Parameters.size() == 1 ? "explicit " : "") + Name + "(" +
          llvm::join(Parameters, ", ") + ")" +
          (Initializers.empty() ? "" : " : ") + llvm::join(Initializers, ", ") +
          " {" + Body + (Body.empty() ? "" : "\n") + "}\n\n")
      .str();
}

/// Drops labels that no longer have members, and adds those that the wrappers
/// need. \p Leading goes before the first public method.
void ClassRewriter::settleAccess(StringRef Leading) {
  AccessSpecifier Current = P.Class->isClass() ? AS_private : AS_public;
  const AccessSpecDecl *Label = nullptr;
  bool FollowsRemoval = false;
  auto DropLabel = [&] {
    if (Label && FollowsRemoval)
      E.remove(S.spanOf(Label->getSourceRange()));
    else if (Label)
      Current = Label->getAccess();
    Label = nullptr;
  };
  for (const Decl *D : P.Class->decls()) {
    if (D->isImplicit())
      continue;
    if (const auto *Next = dyn_cast<AccessSpecDecl>(D)) {
      DropLabel();
      Label = Next;
      FollowsRemoval = false;
      continue;
    }
    AccessSpecifier Wanted =
        MustBePublic.contains(D) ? AS_public : D->getAccess();
    FollowsRemoval |= Gone.contains(D) || Wanted != D->getAccess();
    if (Gone.contains(D) || isa<FriendDecl, StaticAssertDecl>(D) ||
        Wanted == AS_none)
      continue;
    FollowsRemoval &=
        Label && (Label->getAccess() != Wanted || Current == Wanted);
    DropLabel();

    size_t Start = withComments(S.Text, S.spanOf(*D)).Begin;
    size_t At = wholeLines(S.Text, {Start, endOfLine(S.Text, Start) - 1}).Begin;
    if (Wanted != std::exchange(Current, Wanted))
      E.insert(At, (getAccessSpelling(Wanted) + ":\n").str());
    if (Wanted == AS_public && isa<CXXMethodDecl>(D) && !Leading.empty())
      E.insert(At,
               (S.Text.slice(At, Start) + std::exchange(Leading, "")).str());
  }
  DropLabel();
}

ImplClass ClassRewriter::run(StringRef Name, StringRef Extra) {
  removeLegacyMembers(Name);
  bool HasRun = !P.Class->lookup(&S.Context.Idents.get("run")).empty();
  Made.RunName = HasRun ? "runPass" : "run";
  Made.Bindings = bindInputs(S, Plan, As, E);

  removeBase();
  rewriteHooks();
  rewriteRun();
  std::string Members;
  for (const Binding &B : Made.Bindings)
    Members += B.NewMember;
  if (!Members.empty())
    E.insert(S.spanOf(P.Class->getBraceRange().getBegin()).End, Members);
  settleAccess(As == Style::Declared ? Extra.str() : makeConstructor(Name));
  return std::move(Made);
}

ImplClass porter::rewriteClass(const Source &S, const PortPlan &Plan, Style As,
                               StringRef Name, StringRef Extra, Edits &E) {
  return ClassRewriter(S, Plan, As, E).run(Name, Extra);
}
