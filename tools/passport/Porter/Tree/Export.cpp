#include "Porter/Tree/Export.h"
#include "Diff/TextDiff.h"
#include "Porter/Tree/Tree.h"
#include "Process/Process.h"
#include "Support/Files.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;
using namespace passport::porter;

std::string porter::findBase(StringRef Start, ArrayRef<TextFile> Files) {
  while (
      !all_of(Files, [&](const TextFile &F) { return isUnder(F.Path, Start); }))
    Start = sys::path::parent_path(Start);
  return Start.str();
}

Expected<std::string> porter::makePatch(ArrayRef<TextFile> Files,
                                        StringRef Base) {
  std::string Patch;
  for (const TextFile &File : Files) {
    std::string Name =
        StringRef(File.Path).drop_front(Base.size()).ltrim('/').str();
    // A tab is how a patch says where a name with spaces ends.
    if (is_contained(Name, ' '))
      Name += '\t';
    Expected<std::string> Diff = tool::diffWhole(
        File.Original ? "a/" + Name : "/dev/null", File.Original.value_or(""),
        "b/" + Name, File.getBytes(), /*Context=*/3);
    if (!Diff)
      return Diff.takeError();
    Patch += *Diff;
  }
  return Patch;
}

Error porter::checkSeriesFolder(StringRef Folder) {
  std::error_code EC;
  if (sys::fs::directory_iterator(Folder, EC) != sys::fs::directory_iterator())
    return fileError(Folder, "a series needs an empty folder, or a new one");
  return EC == std::errc::no_such_file_or_directory && !Folder.empty()
             ? Error::success()
             : fileError(Folder, EC);
}

/// Git's answer, or nothing.
static std::string askGit(StringRef Root, StringRef Command, StringRef What) {
  std::optional<Output> Said = expectedToOptional(
      execute({"git", "-C", Root.str(), Command.str(), What.str()}));
  return Said && !Said->Status ? StringRef(Said->Out).trim().str() : "";
}

static std::string nameMail(size_t Number, StringRef Subject) {
  Subject = Subject.substr(Subject.find("] ") + 2);
  std::string Words = join(map_range(split(Subject, ' '),
                                     [](StringRef Word) {
                                       return Word.take_while([](char C) {
                                         return isAlnum(C) || C == '-';
                                       });
                                     }),
                           "-");
  return absl::StrFormat("%04d-%.52s.patch", Number, Words);
}

Error porter::writeSeries(ArrayRef<Step> Steps, StringRef Root,
                          StringRef Folder) {
  std::string Base = askGit(Root, "rev-parse", "--show-toplevel");
  if (Base.empty())
    Base = sys::path::filename(Root) == "llvm" ? sys::path::parent_path(Root)
                                               : Root;
  if (findBase(Base, Steps.back().Files) != Base)
    return fileError(Base,
                     "the port changes files outside it, so no one series "
                     "can hold it; give --in-place");
  // git am takes no mail that has no author.
  std::string Author = askGit(Root, "var", "GIT_AUTHOR_IDENT");
  Author = Author.empty() ? "passport port <passport@localhost>"
                          : Author.substr(0, Author.find('>') + 1);

  std::vector<std::pair<std::string, std::string>> Mails;
  std::map<std::string, std::string> SoFar;
  for (const Step &Each : Steps) {
    std::vector<TextFile> Files = Each.Files;
    for (TextFile &File : Files) {
      if (auto Last = SoFar.find(File.Path); Last != SoFar.end())
        File.Original = Last->second;
      SoFar[File.Path] = File.getBytes();
    }
    erase_if(Files,
             [](const TextFile &F) { return F.Original == F.getBytes(); });
    Expected<std::string> Patch = makePatch(Files, Base);
    if (!Patch)
      return Patch.takeError();
    auto [Subject, Body] = StringRef(Each.Message).split("\n\n");
    Mails.emplace_back(
        nameMail(Mails.size() + 1, Subject),
        absl::StrFormat("From %s Mon Sep 17 00:00:00 2001\nFrom: %s\n"
                        "Subject: %s\n\n%s\n---\n%s",
                        std::string(40, '0'), Author, Subject.str(), Body.str(),
                        *Patch));
  }
  if (Error E = fileError(Folder, sys::fs::create_directories(Folder)))
    return E;
  for (const auto &[Name, Text] : Mails)
    if (Error E = writeFile((Folder + "/" + Name).str(), Text))
      return E;
  return Error::success();
}
