#include "Porter/Resets.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

/// Whether it is the standard library's, or in LLVM's ADT. The names of their
/// methods say what they do, as a user's own need not.
static bool isContainerClass(const Source &S, const CXXRecordDecl &Class) {
  const CXXRecordDecl *Written = Class.getTemplateInstantiationPattern();
  return Class.isInStdNamespace() ||
         S.fileOf(Written ? *Written : Class).contains("llvm/ADT/");
}

bool porter::isContainer(const Source &S, const CXXMethodDecl &Method) {
  return isContainerClass(S, *Method.getParent()) &&
         nameOf(Method.getParent()) != "basic_ios";
}

/// Whether the order of its elements depends on how large it has ever been.
static bool isHashed(QualType Type) {
  StringRef Name = nameOf(Type->getAsCXXRecordDecl());
  return llvm::any_of(
      std::array{"Dense", "PtrSet", "StringMap", "StringSet", "unordered_"},
      [&](const char *Part) { return Name.contains(Part); });
}

bool porter::showsStorage(const Source &S, const FieldDecl &Field) {
  return llvm::any_of(S.Functions, [&](const FunctionDecl *F) {
    return anyIn<MemberExpr>(F->getBody(), [&](const MemberExpr &Use) {
      if (Use.getMemberDecl() != &Field)
        return false;
      const Stmt *User = S.parentOf(Use);
      const auto *Method = dyn_cast_or_null<MemberExpr>(User);
      StringRef Name = Method ? nameOf(Method->getMemberDecl()) : "";
      if (llvm::is_contained({"capacity", "bucket_count", "getMemorySize"},
                             Name))
        return true;
      return isHashed(Field.getType()) &&
             !isa_and_nonnull<CXXOperatorCallExpr>(User) &&
             (!Method ||
              llvm::is_contained(
                  {"begin", "cbegin", "keys", "values", "remove_if"}, Name));
    });
  });
}

bool porter::startsAfresh(const CXXMethodDecl &Method) {
  constexpr std::pair<StringRef, StringRef> Known[] = {
      {"LivePhysRegs", "init"},
      {"LiveRegUnits", "init"},
      {"TargetSchedModel", "init"},
      {"RegisterClassInfo", "runOnMachineFunction"}};
  return llvm::any_of(Known, [&](const auto &Each) {
    return isLLVM(Method.getParent(), Each.first) &&
           nameOf(&Method) == Each.second;
  });
}

bool porter::clearsAll(const Source &S, const CXXMethodDecl &Method) {
  const CXXRecordDecl &Class = *Method.getParent();
  return nameOf(&Method) == "clear" && Method.getBody() &&
         !Class.getNumBases() &&
         llvm::all_of(Class.fields(), [&](const FieldDecl *Field) {
           return !Field->hasInClassInitializer() &&
                  !isHashed(Field->getType()) &&
                  !Class.hasUserProvidedDefaultConstructor() &&
                  llvm::any_of(
                      Method.getBody()->children(), [&](const Stmt *Each) {
                        const auto *Call = dyn_cast<CXXMemberCallExpr>(Each);
                        return Call &&
                               nameOf(Call->getMethodDecl()) == "clear" &&
                               isContainer(S, *Call->getMethodDecl()) &&
                               !Field->getType()->isPointerType() &&
                               referent(Call->getImplicitObjectArgument()) ==
                                   Field;
                      });
         });
}

bool porter::replacesAll(const Source &S, const FunctionDecl *Assignment) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Assignment);
  return Method && (Method->isTrivial() || isContainer(S, *Method));
}

bool porter::hasOwnFieldsBeside(const Source &S, const FieldDecl &Field,
                                const Expr &Part) {
  const CXXRecordDecl *Whole = Field.getType()->getAsCXXRecordDecl();
  return Whole && Whole != Part.getType()->getAsCXXRecordDecl() &&
         !isContainerClass(S, *Whole);
}
