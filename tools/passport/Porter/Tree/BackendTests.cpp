// What a backend's lit tests get with its builder.

#include "Porter/Tree/Backend.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Regex.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

std::string Backend::findTests() const {
  std::error_code EC;
  // Their names may differ in case.
  for (sys::fs::directory_iterator Entry(Around.Root + "/test/CodeGen", EC),
       End;
       !EC && Entry != End; Entry.increment(EC))
    if (sys::path::filename(Entry->path()).equals_insensitive(Around.Target))
      return Entry->path();
  return "";
}

/// The lines that look for the backend's passes which \p Of always adds.
static std::string writeChecks(const Hook &Of, const RenameMap &Names) {
  LexedText Code(Of.Body);
  std::string Lines;
  for (size_t I = 0; I < Code.Tokens.size() && Code.token(I) != "return"; ++I) {
    size_t Close = Code.token(I) == "{" ? Code.findClose(I) : I;
    if (Code.hasToken({Code.Tokens[I].Begin, Code.Tokens[Close].End}, "return"))
      break;
    auto Name = Names.find(Code.token(I + 2).str());
    if (is_contained({"", ";", "}"}, Code.token(I - 1)) &&
        Code.token(I).starts_with("add") && Name != Names.end())
      Lines += "; CHECK: " + Name->second + "\n";
    I = Close;
  }
  return Lines;
}

void Backend::addPipelineTest(const Builder &Made, StringRef Target) const {
  std::string Checks, Path = findTests() + PipelineTest.str();
  for (StringRef Name : compat::HookOrder)
    for (const Hook &Each : Made.Hooks)
      if (Each.Name == Name)
        Checks += writeChecks(Each, Names);
  if (Checks.empty() || Changes.exists(Path))
    return;
  Changes.create(Path,
                 "; RUN: llc " + Target.str() +
                     " -enable-new-pm -print-pipeline-passes < %s | FileCheck "
                     "%s\n\n; The target's passes that run under any options, "
                     "in their order.\n" +
                     Checks + "\ndefine void @f() {\n  ret void\n}\n",
                 Changes.open(SourcePath).IsCRLF);
}

void Backend::addTests(const Builder &Made) const {
  constexpr unsigned Wanted = 3;
  std::string Folder = findTests();
  if (Folder.empty())
    return;
  // A whole pipeline, with no flag but the target's.
  Regex Plain("^; *RUN: *llc( +(< *%s|-m(triple|arch|cpu|attr)=[^ |]+))+ *"
              "\\| *FileCheck %s$");
  unsigned Added = 0;
  for (const auto &[Path, IsOwn] : Around.search({"RUN:"}, Folder, ".ll")) {
    if (Added == Wanted)
      break;
    std::string &Text = Changes.open(Path).Text;
    size_t At = startOfLine(Text, Text.find("RUN:"));
    StringRef Line = StringRef(Text).substr(At).split('\n').first;
    if (!IsOwn || !Plain.match(Line) || StringRef(Text).contains("XFAIL"))
      continue;
    if (SmallVector<StringRef> Target;
        Regex("-m(triple|arch)=[^ |]+").match(Line, &Target))
      addPipelineTest(Made, Target.front());
    auto [Before, After] = Line.split("llc");
    Text.insert(At + Line.size(),
                ("\n" + Before + "llc -enable-new-pm" + After).str());
    ++Added;
  }
}
