#include "Porter/Source.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

StringRef porter::nameOf(const NamedDecl *D) {
  return D && D->getIdentifier() ? D->getName() : "";
}

bool porter::isLLVM(const NamedDecl *D, StringRef Name) {
  return nameOf(D) == Name &&
         nameOf(dyn_cast<NamespaceDecl>(D->getDeclContext())) == "llvm";
}

bool porter::derivesFrom(const CXXRecordDecl &Class, StringRef LLVMBase) {
  return Class.hasDefinition() &&
         llvm::any_of(Class.bases(), [&](const CXXBaseSpecifier &B) {
           const CXXRecordDecl *Base = B.getType()->getAsCXXRecordDecl();
           return Base && Base != &Class &&
                  (isLLVM(Base, LLVMBase) || derivesFrom(*Base, LLVMBase));
         });
}

bool porter::isOption(const VarDecl &Variable) {
  const CXXRecordDecl *Type = Variable.getType()->getAsCXXRecordDecl();
  return Type &&
         nameOf(dyn_cast<NamespaceDecl>(Type->getDeclContext())) == "cl";
}

const ValueDecl *porter::referent(const Expr *E) {
  E = E->IgnoreUnlessSpelledInSource()->IgnoreParenImpCasts();
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return Member->getMemberDecl();
  const auto *Name = dyn_cast<DeclRefExpr>(E);
  return Name ? Name->getDecl() : nullptr;
}

bool porter::mentions(const Stmt *S, const ValueDecl *D) {
  return anyIn<Expr>(S, [&](const Expr &E) {
    return isa<DeclRefExpr, MemberExpr>(E) && referent(&E) == D;
  });
}

bool porter::returnsFalse(const Stmt *S) {
  if (const auto *Block = dyn_cast<CompoundStmt>(S))
    return Block->size() == 1 && returnsFalse(Block->body_front());
  const auto *Return = dyn_cast<ReturnStmt>(S);
  const auto *Value = Return && Return->getRetValue()
                          ? dyn_cast<CXXBoolLiteralExpr>(
                                Return->getRetValue()->IgnoreImpCasts())
                          : nullptr;
  return Value && !Value->getValue();
}

const CXXRecordDecl *porter::classArgument(const CallExpr &Call) {
  const FunctionDecl *Callee = Call.getDirectCallee();
  const TemplateArgumentList *Arguments =
      Callee ? Callee->getTemplateSpecializationArgs() : nullptr;
  if (!Arguments || Arguments->get(0).getKind() != TemplateArgument::Type)
    return nullptr;
  return Arguments->get(0).getAsType()->getAsCXXRecordDecl();
}

namespace {
struct Indexer : ConstDynamicRecursiveASTVisitor {
  explicit Indexer(Source &S) : S(S) {}

  void use(const Decl &Class, SourceLocation At) {
    At = S.SM.getSpellingLoc(At);
    if (S.SM.isWrittenInMainFile(At))
      S.ClassUses.emplace_back(Class.getCanonicalDecl(),
                               S.SM.getFileOffset(At));
  }
  bool VisitRecordTypeLoc(RecordTypeLoc Type) override {
    use(*Type.getDecl(), Type.getNameLoc());
    return true;
  }
  bool VisitCXXRecordDecl(const CXXRecordDecl *Class) override {
    use(*Class, Class->getLocation());
    if (Class->isThisDeclarationADefinition())
      S.Classes.push_back(Class);
    return true;
  }
  bool VisitFunctionDecl(const FunctionDecl *F) override {
    if (!F->doesThisDeclarationHaveABody())
      return true;
    S.Functions.push_back(F);
    if (S.Parents)
      S.Parents->addStmt(F->getBody());
    else
      S.Parents = std::make_unique<ParentMap>(F->getBody());
    return true;
  }

  Source &S;
};
} // namespace

Source::Source(ASTContext &Context, std::string Name, std::vector<Span> Skipped,
               std::vector<std::string> IncludeFolders)
    : Context(Context), SM(Context.getSourceManager()), Name(std::move(Name)),
      Text(SM.getBufferData(SM.getMainFileID())), Skipped(std::move(Skipped)),
      IncludeFolders(std::move(IncludeFolders)) {
  Lexer Raw(SM.getMainFileID(), SM.getBufferOrFake(SM.getMainFileID()), SM,
            Context.getLangOpts());
  for (Token T; Raw.LexFromRawLexer(T), T.isNot(tok::eof);) {
    size_t At = SM.getFileOffset(T.getLocation());
    Tokens.push_back({At, At + T.getLength()});
  }
  index(*Context.getTranslationUnitDecl());
}

void Source::index(const DeclContext &Scope) {
  for (const Decl *D : Scope.decls()) {
    if (const auto *Using = dyn_cast<UsingDirectiveDecl>(D);
        Using && Scope.isTranslationUnit() &&
        nameOf(Using->getNominatedNamespace()) == "llvm")
      Prefix.clear();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
        Class && Class->isThisDeclarationADefinition() &&
        derivesFrom(*Class, "AnalysisInfoMixin"))
      NewAnalyses.push_back(Class);
    if (isa<NamespaceDecl, LinkageSpecDecl>(D)) {
      index(*cast<DeclContext>(D));
    } else if (has(*D)) {
      TopLevel.push_back(D);
      Indexer(*this).TraverseDecl(D);
    }
  }
}

bool Source::has(const Decl &D) const {
  return SM.isWrittenInMainFile(SM.getExpansionLoc(D.getLocation()));
}

Span Source::spanOf(SourceRange Range) const {
  const LangOptions &Language = Context.getLangOpts();
  CharSourceRange Chars = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(Range), SM, Language);
  // Part of a macro's body is edited there, if the macro is the file's own.
  if (Chars.isInvalid()) {
    SourceRange Spelled(SM.getSpellingLoc(Range.getBegin()),
                        SM.getSpellingLoc(Range.getEnd()));
    bool IsOwn = Range.getBegin().isMacroID() && Range.getEnd().isMacroID() &&
                 SM.isWrittenInMainFile(Spelled.getBegin()) &&
                 SM.isWrittenInMainFile(Spelled.getEnd());
    Chars =
        Lexer::getAsCharRange(IsOwn ? CharSourceRange::getTokenRange(Spelled)
                                    : SM.getExpansionRange(Range),
                              SM, Language);
  }
  return {SM.getFileOffset(Chars.getBegin()), SM.getFileOffset(Chars.getEnd())};
}

Span Source::withSemicolon(Span S) const {
  if (size_t Next = tokenAt(S.End); token(Next) == ";")
    S.End = Tokens[Next].End;
  return S;
}

Span Source::spanOf(const Decl &D) const {
  Span Whole = spanOf(SM.getExpansionRange(D.getSourceRange()).getAsRange());
  // A declaration's own range leaves out attributes in brackets.
  if (size_t First = tokenAt(Whole.Begin);
      token(First - 1) == "]" && token(First - 2) == "]")
    Whole.Begin = Text.take_front(Whole.Begin).rfind("[[");
  return withSemicolon(Whole);
}

Span Source::spanOfStatement(const Stmt &S) const {
  return withSemicolon(spanOf(S.getSourceRange()));
}

StringRef Source::macroOf(const Stmt &S) const {
  return S.getBeginLoc().isMacroID()
             ? token(tokenAt(
                   SM.getFileOffset(SM.getExpansionLoc(S.getBeginLoc()))))
             : "";
}

size_t Source::tokenAt(size_t At) const {
  return llvm::partition_point(Tokens, [&](Span T) { return T.Begin < At; }) -
         Tokens.begin();
}

StringRef Source::token(size_t Index) const {
  return Index < Tokens.size() ? textOf(Tokens[Index]) : "";
}

bool Source::hasToken(Span In, StringRef Word) const {
  return llvm::any_of(llvm::seq(tokenAt(In.Begin), tokenAt(In.End)),
                      [&](size_t I) { return token(I) == Word; });
}

StringRef Source::fileOf(const Decl &D) const {
  return SM.getFilename(SM.getExpansionLoc(D.getLocation()));
}

const Stmt *Source::parentOf(const Stmt &S) const {
  const Stmt *Parent = &S;
  do
    Parent = Parents->getParent(Parent);
  while (
      isa_and_nonnull<ParenExpr, ImplicitCastExpr, FullExpr,
                      MaterializeTemporaryExpr, CXXBindTemporaryExpr>(Parent));
  return Parent;
}

bool Source::knows(StringRef Identifier) const {
  return Context.Idents.find(Identifier) != Context.Idents.end();
}

std::string Source::readHeader(StringRef Header) const {
  for (const std::string &Folder : IncludeFolders)
    if (auto Found =
            llvm::expectedToOptional(readFile(Folder + "/" + Header.str())))
      return *Found;
  return "";
}

std::string Source::spell(QualType Type) const {
  PrintingPolicy Policy = Context.getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  return absl::StrReplaceAll(
      TypeName::getFullyQualifiedName(Type, Context, Policy),
      {{"llvm::", Prefix}});
}

std::string Source::spell(const CXXRecordDecl &Class) const {
  return spell(Context.getCanonicalTagType(&Class));
}

std::string Source::placeOf(SourceLocation At) const {
  At = SM.getFileLoc(At);
  return (SM.isWrittenInMainFile(At) ? Name : SM.getFilename(At).str()) + ":" +
         std::to_string(SM.getSpellingLineNumber(At));
}

Error Source::refuse(SourceLocation At, StringRef Kind, const Twine &Reason,
                     const Twine &Remedy) const {
  return llvm::make_error<Refusal>(Kind.str(), placeOf(At), Reason.str(),
                                   Remedy.str());
}
