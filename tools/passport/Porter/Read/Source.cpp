#include "Porter/Read/Source.h"
#include "Support/Assert.h"
#include "Support/Files.h"
#include "absl/strings/str_replace.h"
#include "clang/AST/DynamicRecursiveASTVisitor.h"
#include "clang/AST/QualTypeNames.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessingRecord.h"
#include "clang/Lex/Preprocessor.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

StringRef porter::nameOf(const Decl *D) {
  const auto *Named = dyn_cast_or_null<NamedDecl>(D);
  return Named && Named->getIdentifier() ? Named->getName() : "";
}

bool porter::isLLVM(const Decl *D, StringRef Name) {
  return nameOf(D) == Name &&
         nameOf(dyn_cast<NamespaceDecl>(D->getDeclContext())) == "llvm";
}

bool porter::isKindOf(const CXXRecordDecl *Class, StringRef Name) {
  return isLLVM(Class, Name) ||
         (Class && Class->hasDefinition() &&
          llvm::any_of(Class->bases(), [&](const CXXBaseSpecifier &B) {
            const CXXRecordDecl *Base = B.getType()->getAsCXXRecordDecl();
            return Base != Class && isKindOf(Base, Name);
          }));
}

bool porter::isOption(const Decl *D) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(D);
  const Decl *Type =
      Variable ? Variable->getType()->getAsCXXRecordDecl() : nullptr;
  return Type &&
         nameOf(dyn_cast<NamespaceDecl>(Type->getDeclContext())) == "cl";
}

const Decl *porter::outermost(const Decl *D) {
  const DeclContext *Scope = D->getLexicalDeclContext();
  return Scope->isTranslationUnit() ? D : outermost(cast<Decl>(Scope));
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

const Stmt *porter::withoutBraces(const Stmt *S) {
  const auto *Block = dyn_cast<CompoundStmt>(S);
  return Block && Block->size() == 1 ? withoutBraces(Block->body_front()) : S;
}

bool porter::returnsFalse(const Stmt *S) {
  const auto *Return = dyn_cast<ReturnStmt>(withoutBraces(S));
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

struct Source::Indexer : ConstDynamicRecursiveASTVisitor {
  explicit Indexer(Source &S) : S(S) {}

  void use(const Decl &Class, SourceLocation At) {
    At = S.SM.getSpellingLoc(At);
    if (S.SM.isWrittenInMainFile(At))
      S.ClassUses.emplace(Class.getCanonicalDecl(), S.SM.getFileOffset(At));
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
    if (const auto *Ctor = dyn_cast<CXXConstructorDecl>(F))
      use(*Ctor->getParent(), Ctor->getLocation());
    if (!F->doesThisDeclarationHaveABody())
      return true;
    S.Functions.push_back(F);
    llvm::append_range(S.Nodes, nodesIn<Expr>(F->getBody()));
    if (S.Parents)
      S.Parents->addStmt(F->getBody());
    else
      S.Parents = std::make_unique<ParentMap>(F->getBody());
    return true;
  }

  Source &S;
};

Source::Source(CompilerInstance &Compiler, StringRef Name)
    : LexedText(Compiler.getSourceManager().getBufferData(
          Compiler.getSourceManager().getMainFileID())),
      Context(Compiler.getASTContext()), SM(Context.getSourceManager()),
      Name(Name), Path(SM.getFilename(locationOf(0))),
      Headers(Compiler.getPreprocessor().getHeaderSearchInfo()) {
  for (SourceRange Range :
       Compiler.getPreprocessor().getPreprocessingRecord()->getSkippedRanges())
    if (SM.isWrittenInMainFile(Range.getBegin()))
      Skipped.push_back({SM.getFileOffset(Range.getBegin()),
                         SM.getFileOffset(Range.getEnd())});
  index(*Context.getTranslationUnitDecl());
  for (const Expr *E : Nodes)
    if (const Decl *D = isa<DeclRefExpr, MemberExpr>(E) ? referent(E) : nullptr)
      Uses[D->getCanonicalDecl()].push_back(E);
}

void Source::index(const DeclContext &Scope) {
  for (const Decl *D : Scope.decls()) {
    if (const auto *Using = dyn_cast<UsingDirectiveDecl>(D);
        Using && Scope.isTranslationUnit() &&
        nameOf(Using->getNominatedNamespace()) == "llvm")
      Prefix.clear();
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D);
        Class && Class->isThisDeclarationADefinition() &&
        isKindOf(Class, "AnalysisInfoMixin"))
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
  if (size_t I = tokenAt(Whole.Begin);
      token(I - 1) == "]" && token(I - 2) == "]") {
    while (I && !(token(I) == "[" && token(I + 1) == "["))
      --I;
    Whole.Begin = Tokens[I].Begin;
  }
  return withSemicolon(Whole);
}

Span Source::spanOfStatement(const Stmt &S) const {
  return withSemicolon(spanOf(S));
}

StringRef Source::macroOf(const Stmt &S) const {
  return S.getBeginLoc().isMacroID()
             ? token(tokenAt(
                   SM.getFileOffset(SM.getExpansionLoc(S.getBeginLoc()))))
             : "";
}

StringRef Source::fileOf(const Decl &D) const {
  return SM.getFilename(SM.getExpansionLoc(D.getLocation()));
}

std::string Source::pathOf(const Decl &D) const {
  SmallString<128> Full(fileOf(D));
  SM.getFileManager().makeAbsolutePath(Full);
  return resolvePath(Full);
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

const FunctionDecl &Source::functionOf(const Stmt &S) const {
  if (const Stmt *Parent = parentOf(S))
    return functionOf(*Parent);
  auto Found = llvm::find_if(
      Functions, [&](const FunctionDecl *F) { return F->getBody() == &S; });
  PASSPORT_ASSERT(Found != Functions.end() && "it is in none of the bodies");
  return **Found;
}

bool Source::isInLambda(const Stmt &S) const {
  const Stmt *Parent = parentOf(S);
  return Parent && (isa<LambdaExpr>(Parent) || isInLambda(*Parent));
}

std::string Source::includeOf(const Decl &D) const {
  std::string Full = pathOf(D);
  StringRef Header = StringRef(Full).rsplit("/include/").second;
  return (Header.starts_with("llvm/") ? Header
                                      : llvm::sys::path::filename(Full))
      .str();
}

bool Source::knows(StringRef Identifier) const {
  return Context.Idents.find(Identifier) != Context.Idents.end();
}

StringRef Source::readHeader(StringRef Header) const {
  OptionalFileEntryRef File =
      Headers.LookupFile(Header, {}, /*isAngled=*/false, nullptr, nullptr, {},
                         nullptr, nullptr, nullptr, nullptr, nullptr, nullptr);
  std::optional<llvm::MemoryBufferRef> Bytes =
      File ? Context.getSourceManager().getMemoryBufferForFileOrNone(*File)
           : std::nullopt;
  return Bytes ? Bytes->getBuffer() : "";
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

SourceLocation Source::locationOf(size_t Offset) const {
  return SM.getComposedLoc(SM.getMainFileID(), Offset);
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
