// The class is edited where it stands, so that the algorithm's lines stay as
// they are. Text that goes elsewhere is copied from a draft in which nothing
// has been removed yet, as a removal swallows the edits within it.

#include "Porter/Write/Parts.h"
#include "clang/AST/DeclFriend.h"
#include "llvm/ADT/SmallPtrSet.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

Draft porter::qualifyMembers(const Source &S, const PortPlan &Plan, Draft E) {
  const LegacyPass &P = Plan.Pass;
  llvm::StringSet<> Names;
  for (const Decl *D : P.Class->decls()) {
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    if (!D->isImplicit() &&
        (isa<TypeDecl, VarDecl>(D) || (Method && Method->isStatic())))
      Names.insert(nameOf(D));
    if (const auto *Enum = dyn_cast<EnumDecl>(D); Enum && !Enum->isScoped())
      for (const EnumConstantDecl *Value : Enum->enumerators())
        Names.insert(Value->getName());
  }
  for (size_t I : S.tokensIn(S.spanOf(*P.Class)))
    if (Names.contains(S.token(I)) && S.token(I) != "ID" &&
        !llvm::is_contained({"::", ".", "->"}, S.token(I - 1)))
      E.replace(S.Tokens[I], Plan.ImplName + "::" + S.token(I).str());
  return E;
}

std::string porter::typeOf(const Source &S, const FieldDecl &Field,
                           const Draft &E) {
  if (llvm::any_of(Field.getParent()->fields(), [&](const FieldDecl *Other) {
        return Other != &Field && Other->getBeginLoc() == Field.getBeginLoc();
      }))
    return S.spell(Field.getType()) + " ";
  return E.textOf({S.spanOf(Field.getSourceRange()).Begin,
                   S.spanOf(Field.getLocation()).Begin});
}

std::string porter::writeSignature(StringRef Class,
                                   ArrayRef<std::string> Parameters) {
  return (Parameters.size() == 1 ? "explicit " : "") + Class.str() + "(" +
         llvm::join(Parameters, ", ") + ")";
}

std::string porter::writeDefinition(ArrayRef<std::string> Initializers,
                                    StringRef Body) {
  return (Initializers.empty() ? "" : " : ") + llvm::join(Initializers, ", ") +
         (Body.empty() ? " {" : " {\n") + Body.str() + "}\n";
}

/// Leaves of \p Ctor, which is a definition, only what is for \p Owners.
static void trim(const Source &S, const PortPlan &Plan,
                 const CXXConstructorDecl &Ctor, unsigned Owners, Draft &E) {
  ConstructorParts All(Ctor, OfAny, Plan.Settings),
      Kept(Ctor, Owners, Plan.Settings);
  for (const Stmt *Each : All.Statements)
    if (!llvm::is_contained(Kept.Statements, Each))
      E.remove(S.spanOfStatement(*Each));
  if (All.Initializers == Kept.Initializers)
    return;
  Span List{S.Text.size(), 0};
  for (const CXXCtorInitializer *Init : All.Initializers) {
    Span One = S.spanOf(Init->getSourceRange());
    List = {std::min(List.Begin, One.Begin), std::max(List.End, One.End)};
  }
  List.Begin = S.Tokens[S.tokenAt(List.Begin) - 1].Begin;
  std::string Text;
  for (const CXXCtorInitializer *Init : Kept.Initializers)
    Text += (Text.empty() ? ": " : ", ") +
            E.textOf(S.spanOf(Init->getSourceRange()));
  E.replace(List, Text);
}

namespace {
struct ClassRewriter {
  void removeBase();
  void remove(const Decl &Member);
  void removeSpecifiers(const CXXMethodDecl &Method);
  void trimDeclared(const CXXConstructorDecl &Ctor);
  std::string removeLegacyMembers(Draft Moved);
  void rewriteRun();
  void rewriteHooks();
  std::string makeConstructor() const;
  void settleAccess(StringRef Leading);

  const Source &S;
  const PortPlan &Plan;
  Draft &E;
  const LegacyPass &P = Plan.Pass;
  llvm::SmallPtrSet<const Decl *, 8> Gone{}, MustBePublic{};
};
} // namespace

void ClassRewriter::removeBase() {
  size_t Name = S.tokenAt(S.spanOf(P.Class->getLocation()).Begin);
  std::string Others;
  for (const CXXBaseSpecifier &B : P.Class->bases())
    if (!isKindOf(B.getType()->getAsCXXRecordDecl(), "Pass"))
      Others += (Others.empty() ? " : " : ", ") +
                E.textOf(S.spanOf(B.getSourceRange()));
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
    Head.End = S.spanOf(*Method.getBody()).Begin;
  for (size_t I : S.tokensIn(Head))
    if (S.token(I) == "virtual" && !isa<CXXDestructorDecl>(Method))
      E.replace({S.Tokens[I].Begin, S.Tokens[I + 1].Begin}, "");
    else if (S.token(I) == "override" || S.token(I) == "final")
      E.replace({S.Tokens[I - 1].End, S.Tokens[I].End}, "");
}

void ClassRewriter::trimDeclared(const CXXConstructorDecl &Ctor) {
  ConstructorParts Kept(Ctor, OfNew | OfImpl, Plan.Settings);
  if (!Ctor.isOutOfLine() && !Ctor.getNumParams() &&
      P.Constructors.size() == 1 && Kept.Initializers.empty() &&
      Kept.Statements.empty())
    remove(Ctor);
  else
    trim(S, Plan, Ctor, OfNew | OfImpl, E);
}

/// Returns their text, as \p Moved has it.
std::string ClassRewriter::removeLegacyMembers(Draft Moved) {
  for (const CXXConstructorDecl *Ctor : P.Constructors)
    if (Plan.isDeclared())
      trimDeclared(*Ctor);
    else
      trim(S, Plan, *Ctor, OfLegacy, Ctor->isOutOfLine() ? E : Moved);

  std::string Removed;
  for (const Decl *D : P.Class->decls()) {
    StringRef Name = nameOf(D);
    const auto *Method = dyn_cast<CXXMethodDecl>(D);
    bool IsConstructor = isa<CXXConstructorDecl>(D) && !Plan.isDeclared() &&
                         !Method->isDeleted();
    // It names a member of the base class that is going.
    if (const auto *Using = dyn_cast<UsingDecl>(D);
        Using && isKindOf(Using->getQualifier().getAsRecordDecl(), "Pass"))
      remove(*D);
    if (D->isImplicit() ||
        !(IsConstructor || (Name == "ID" && isa<VarDecl>(D)) ||
          (Method && Method->size_overridden_methods() && isDescription(Name))))
      continue;

    Span Text = withComments(S.Text, S.spanOf(*D));
    bool IsLong = S.textOf(Text).contains('\n');
    Removed += (IsLong ? "\n" : "") + Moved.textOf(Text) +
               (IsLong || IsConstructor ? "\n\n" : "\n");
    const FunctionDecl *Defined = Method ? Method->getDefinition() : nullptr;
    if (Name == "getPassName" && Plan.In.UsesPassName) {
      removeSpecifiers(*Method);
      if (Defined != Method && !Plan.isDeclared())
        E.replace({S.spanOf(*Method).End - 1, S.spanOf(*Method).End},
                  " " + S.textOf(*Defined->getBody()).str());
      continue;
    }
    remove(*D);
    if (Plan.isDeclared() && Defined && Defined != Method)
      remove(*Defined);
  }
  return Removed;
}

/// Hands the inputs in, and on to the members that are to hold them.
void ClassRewriter::rewriteRun() {
  std::string Parameters, Prologue, Members;
  for (const Binding &B : Plan.Bindings) {
    if (B.AddsMember)
      Members += "\n" + B.declare() + (B.ToConstructor ? ";" : " = {};");
    // To a declaration, a pointer is an analysis that may be absent.
    if (B.AddsMember && Plan.isDeclared() && !B.mayBeNull()) {
      Parameters += ", " + B.Of.Result + " &" + B.Name + "Result";
      Prologue += "\n" + B.Name + " = &" + B.Name + "Result;";
    } else if (!B.ToConstructor) {
      Parameters += ", " + B.declare();
      if (B.AddsMember)
        Prologue += "\nthis->" + B.Name + " = " + B.Name + ";";
    }
  }
  for (const std::string &Type : Plan.Unused)
    Parameters += ", " + Type + " &";
  if (Plan.Releases && Plan.isDeclared())
    Prologue +=
        "\n" + S.Prefix + "scope_exit Release([this] { releaseMemory(); });";

  for (const FunctionDecl *Each : P.Run->redecls()) {
    E.replace(S.spanOf(Each->getLocation()), Plan.RunName);
    // A loop pass's manager.
    if (Each->getNumParams() > 1)
      E.replace({S.spanOf(Each->getParamDecl(0)->getSourceRange()).End,
                 S.spanOf(Each->getParamDecl(1)->getSourceRange()).End},
                "");
    E.insert(S.spanOf(Each->getFunctionTypeLoc().getRParenLoc()).Begin,
             Parameters);
  }
  E.insert(S.spanOf(P.Run->getBody()->getBeginLoc()).End, Prologue);
  E.insert(S.spanOf(P.Class->getBraceRange().getBegin()).End, Members);
  removeSpecifiers(*P.Run->getCanonicalDecl());
  MustBePublic.insert(P.Run->getCanonicalDecl());
}

void ClassRewriter::rewriteHooks() {
  if (const CXXDestructorDecl *End = P.Class->getDestructor();
      End && !End->isImplicit())
    removeSpecifiers(*End);

  // No manager prints a pass that is no analysis, but its own code may.
  for (StringRef Name :
       {"doInitialization", "doFinalization", "releaseMemory", "print"}) {
    const CXXMethodDecl *Hook = P.findOverride(Name);
    if (Hook && Name == "releaseMemory" && !Plan.Releases) {
      for (const FunctionDecl *Each : Hook->redecls())
        remove(*Each);
    } else if (Hook) {
      removeSpecifiers(*Hook);
      MustBePublic.insert(Hook);
    }
  }
}

std::string ClassRewriter::makeConstructor() const {
  std::vector<std::string> Parameters, Initializers;
  std::vector<const CXXCtorInitializer *> Own;
  std::string Body;
  for (const CXXConstructorDecl *Ctor : P.Constructors) {
    ConstructorParts Parts(*Ctor, OfImpl, Plan.Settings);
    llvm::append_range(Own, Parts.Initializers);
    for (const Stmt *Each : Parts.Statements)
      Body += E.textOf(withComments(S.Text, S.spanOfStatement(*Each))) + "\n";
  }
  auto Copy = [](StringRef Member) {
    return (Member + "(" + Member + ")").str();
  };
  auto AddOwn = [&](const FieldDecl *Field) {
    for (const CXXCtorInitializer *Init : Own)
      if (Init->getMember() == Field)
        Initializers.push_back(E.textOf(S.spanOf(Init->getSourceRange())));
  };

  for (const FieldDecl *Field : Plan.Settings)
    Parameters.push_back(typeOf(S, *Field, E) + Field->getNameAsString());
  AddOwn(nullptr);
  for (const Binding &B : Plan.Bindings) {
    if (B.ToConstructor)
      Parameters.push_back(B.declare());
    if (B.ToConstructor && !B.OldMember)
      Initializers.push_back(Copy(B.Name));
  }
  for (const FieldDecl *Field : P.Class->fields())
    if (llvm::is_contained(Plan.Settings, Field) ||
        llvm::any_of(Plan.Bindings, [&](const Binding &B) {
          return B.ToConstructor && B.OldMember == Field;
        }))
      Initializers.push_back(Copy(Field->getName()));
    else
      AddOwn(Field);

  if (Initializers.empty() && Body.empty())
    return llvm::any_of(P.Class->ctors(),
                        [](const CXXConstructorDecl *Ctor) {
                          return Ctor->isDeletedAsWritten() &&
                                 !Ctor->isImplicit();
                        })
               ? Plan.ImplName + "() = default;\n"
               : "";
  return writeSignature(Plan.ImplName, Parameters) +
         writeDefinition(Initializers, Body) + "\n";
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

std::string porter::rewriteClass(const Source &S, const PortPlan &Plan,
                                 StringRef Extra, Draft &E) {
  ClassRewriter Class{S, Plan, E};
  Draft Moved = qualifyMembers(S, Plan, E);
  rewriteSites(S, Plan, E);
  std::string Leading =
      Plan.isDeclared() ? Extra.str() : Class.makeConstructor();
  std::string Removed = Class.removeLegacyMembers(std::move(Moved));
  Class.removeBase();
  Class.rewriteHooks();
  if (Plan.Pass.Run)
    Class.rewriteRun();
  Class.settleAccess(Leading);
  return Removed;
}
