#include "Porter/FilePort.h"
#include "Porter/Callers.h"
#include "Porter/HiddenCode.h"
#include "Porter/Tree.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/Support/Path.h"

using namespace clang;
using namespace passport;
using namespace passport::porter;

static std::vector<std::string> findOptions(const Source &S) {
  std::vector<std::string> Names;
  for (const Decl *D : S.TopLevel) {
    const auto *Variable = dyn_cast<VarDecl>(D);
    if (Variable && isOption(*Variable) && Variable->hasInit())
      if (const auto *Made =
              dyn_cast<CXXConstructExpr>(Variable->getInit()->IgnoreImplicit()))
        for (const Expr *Argument : Made->arguments())
          if (const auto *Name = dyn_cast<clang::StringLiteral>(
                  Argument->IgnoreParenImpCasts()))
            Names.emplace_back(Name->getBytes());
  }
  return Names;
}

namespace {
class FilePorter {
public:
  FilePorter(TextFile File, StringRef Name, const CompileFlags &How,
             const PortRequest &Request)
      : File(std::move(File)), How(How), Request(Request) {
    if (!Request.IsAlone && Request.As == Style::Upstream)
      Around = Tree::find(Name);
    Made.Root = Around ? Around->Root
                       : llvm::sys::path::parent_path(this->File.Path).str();
  }

  Expected<FilePort> run(StringRef Name);

private:
  Error read(const Source &S);
  Error portPass(const Source &S, const LegacyPass &P);
  Error finishText(TextFile &Into, const Rendering &From) const;
  Error verify(TextFile Ported);
  Expected<FilePort> retryAfterMove(StringRef Name, const HeaderClass &Class);

  TextFile File;
  const CompileFlags &How;
  const PortRequest &Request;
  std::optional<Tree> Around;
  /// What could be moved out of a header; and the header, once that is done.
  std::optional<HeaderClass> Movable;
  std::optional<TextFile> Vacated;
  Rendering Port{File.Text}, Alone{File.Text};
  FilePort Made;
};
} // namespace

Error FilePorter::portPass(const Source &S, const LegacyPass &P) {
  Expected<PortPlan> Plan = planPort(S, P);
  if (!Plan)
    return Plan.takeError();
  auto Render = [&](NameFinder InTree, Rendering &Out) {
    return Request.As == Style::Declared
               ? renderDeclared(S, *Plan, Out)
               : renderUpstream(S, *Plan, InTree, Out);
  };
  auto FindName = [&](const PortedPass &Made) {
    return Around ? Around->findName(Made) : Made.NewClass;
  };
  if (Error E = Around ? Render(FindName, Port) : Render(nullptr, Port))
    return E;
  return Request.WillProve ? Render(nullptr, Alone) : Error::success();
}

Error FilePorter::read(const Source &S) {
  std::vector<std::string> Known, Missed = Request.Only;
  for (const LegacyPass &P : findPasses(S)) {
    ArrayRef<LegacyPass> Faces =
        P.Variants.empty() ? ArrayRef(P) : ArrayRef(P.Variants);
    size_t Before = Missed.size();
    for (const LegacyPass &Face : Faces) {
      Known.push_back(Face.Argument);
      llvm::erase(Missed, Face.Argument);
      llvm::erase(Missed, Face.getName());
    }
    if (!Request.Only.empty() && Missed.size() == Before)
      continue;

    std::optional<Refusal> Refused;
    if (!P.IsPorted)
      handleAllErrors(portPass(S, P), [&](const Refusal &R) { Refused = R; });
    if (Refused && Refused->Kind == "header" && Around && !Vacated)
      Movable = HeaderClass::move(S, P);
    for (const LegacyPass &Face : Faces)
      Made.Passes.push_back({Face.getName().str(), Face.Argument,
                             S.placeOf(Face.Class->getLocation()), P.On,
                             P.IsPorted, Refused, S.Name});
  }
  if (!Missed.empty())
    return fileError(S.Name, "it has no pass " + quote(Missed.front()) +
                                 suggest(Missed.front(), Known));
  Made.ForProof.Options = findOptions(S);
  if (!Port.Passes.empty())
    llvm::append_range(Port.Notes, describeHiddenCode(S));
  return Error::success();
}

Error FilePorter::finishText(TextFile &Into, const Rendering &From) const {
  Into = File;
  if (Error E = Into.applyAndFormat(From.Changes))
    return E;
  for (const std::string &Header : From.Includes)
    if (Error E = Into.include(Header))
      return E;
  return Error::success();
}

/// The flags may name another copy of LLVM's headers than the tree's. The
/// changes are shown to the compiler in whichever it reads.
Error FilePorter::verify(TextFile Ported) {
  std::vector<TextFile> Shown = {std::move(Ported)};
  CompileFlags WithNew = How;
  if (Around) {
    constexpr StringRef Elsewhere = "/passport-new-headers";
    WithNew.Flags.insert(WithNew.Flags.begin(), "-I" + Elsewhere.str());
    for (TextFile &Changed : Around->getChangedFiles()) {
      if (StringRef Path = Changed.Path;
          !Changed.Original &&
          Path.consume_front(resolvePath(Around->Root + "/include")))
        Changed.Path = (Elsewhere + Path).str();
      if (Vacated && Changed.Original == Vacated->Original)
        Changed.Path = Vacated->Path;
      Shown.push_back(std::move(Changed));
    }
    for (const std::string &Path :
         std::set(Port.Declarers.begin(), Port.Declarers.end())) {
      if (llvm::none_of(Shown,
                        [&](const TextFile &F) { return F.Path == Path; }))
        if (Error E = TextFile::read(Path).moveInto(Shown.emplace_back()))
          return E;
    }
    for (TextFile &Header : llvm::drop_begin(Shown))
      if (Error E = renameWords(Header, Port.Renames))
        return E;
  }
  if (Error E = checkCompiles(Shown, WithNew))
    return E;
  // Code that is for debug builds alone may have been all that used a name.
  CompileFlags Release = How;
  Release.IsRelease = WithNew.IsRelease = true;
  if (!StringRef(File.Text).contains("NDEBUG"))
    return Error::success();
  Error E = checkCompiles(Shown, WithNew);
  if (E && errorToBool(checkCompiles(File, Release))) {
    consumeError(std::move(E));
    return Error::success();
  }
  return E;
}

static bool isRefused(const PassOutcome &P) { return P.Refused.has_value(); }

/// If this fails, the first refusal stands: only its line is in the user's
/// text.
Expected<FilePort> FilePorter::retryAfterMove(StringRef Name,
                                              const HeaderClass &Class) {
  TextFile Moved = File;
  Moved.Text = Class.SourceText;
  FilePorter Again(std::move(Moved), Name, How, Request);
  Again.Vacated = Class.Header;
  Expected<bool> IsFree =
      Again.Around ? Again.Around->vacate(Class, File.Path) : false;
  if (!IsFree)
    return IsFree.takeError();
  std::optional<FilePort> Second =
      *IsFree ? llvm::expectedToOptional(Again.run(Name)) : std::nullopt;
  if (!Second || llvm::any_of(Second->Passes, isRefused))
    return std::move(Made);
  for (PassOutcome &P : Second->Passes)
    for (const PassOutcome &Before : Made.Passes)
      if (Before.Class == P.Class)
        P.Place = Before.Place;
  Second->ForProof.Old = File;
  return std::move(*Second);
}

Expected<FilePort> FilePorter::run(StringRef Name) {
  std::vector<TextFile> Shown = {File};
  if (Vacated)
    Shown.push_back(*Vacated);
  if (Error E = parse(Shown, Name, How, [&](Source &S) { return read(S); }))
    return E;
  if (Movable)
    return retryAfterMove(Name, *Movable);
  if (Port.Passes.empty() ||
      (!Request.IsSurvey && llvm::any_of(Made.Passes, isRefused)))
    return std::move(Made);

  TextFile Ported;
  if (Error E = finishText(Ported, Port))
    return E;
  if (Error E = Around ? Around->declare(Port, Ported) : Error::success())
    return E;
  if (Error E = handleErrors(verify(Ported), [&](const CompileErrors &Errors) {
        // The first reading left out the bodies of the headers' functions.
        if (Error Own = checkCompiles(File, How))
          return Own;
        for (PassOutcome &P : Made.Passes)
          if (!P.WasPorted && !P.Refused)
            P.Refused.emplace(
                "does-not-compile", P.Place,
                "its port would not compile: " + Errors.First,
                "change what that names, or port this pass by hand");
        return Error(Error::success());
      }))
    return E;
  if (Request.IsSurvey || llvm::any_of(Made.Passes, isRefused))
    return std::move(Made);

  Made.Notes = Port.Notes;
  Made.Files = {Ported};
  if (Error E = Around ? Around->connect(Port, Made.Notes) : Error::success())
    return E;
  if (Around)
    llvm::copy_if(Around->getChangedFiles(), std::back_inserter(Made.Files),
                  [&](const TextFile &F) { return F.Path != File.Path; });
  Made.ForProof.Old = File;
  Made.ForProof.Passes = Alone.Passes;
  if (Error E = finishText(Made.ForProof.New, Alone))
    return E;
  return std::move(Made);
}

Expected<FilePort> porter::portFile(StringRef Path, const CompileFlags &How,
                                    const PortRequest &Request) {
  Expected<TextFile> File = TextFile::read(Path);
  if (!File)
    return File.takeError();
  return FilePorter(std::move(*File), Path, How, Request).run(Path);
}
