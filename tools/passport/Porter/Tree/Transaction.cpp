#include "Porter/Tree/Transaction.h"
#include "Process/Shutdown.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OutputFile.h"
#include "absl/strings/escaping.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/WithColor.h"
#include <sys/file.h>

using namespace llvm;
using namespace passport;
using namespace passport::porter;
namespace fs = llvm::sys::fs;

constexpr StringLiteral Format = "passport-port-journal";

namespace {
struct Change {
  std::string Path;
  /// Nothing for a new file, which may need new folders, the deepest first.
  std::optional<std::string> Old;
  std::string New;
  std::vector<std::string> Folders;
};
} // namespace

/// In base 64, since neither a path nor a source need be UTF-8.
static std::string printJournal(ArrayRef<Change> Changes) {
  auto Encode = [](const std::string &Bytes) {
    return absl::Base64Escape(Bytes);
  };
  json::Array Files;
  for (const Change &C : Changes)
    Files.push_back(
        json::Object{{"path", Encode(C.Path)},
                     {"old", C.Old ? json::Value(Encode(*C.Old)) : nullptr},
                     {"new", Encode(C.New)},
                     {"folders", json::Array(map_range(C.Folders, Encode))}});
  return formatv("{0}\n",
                 json::Value(json::Object{{"format", Format},
                                          {"version", 1},
                                          {"files", std::move(Files)}}));
}

static std::optional<std::vector<Change>>
parseJournal(const json::Value &Value) {
  const json::Object *Fields = Value.getAsObject();
  if (!Fields || Fields->getString("format") != Format ||
      Fields->getInteger("version") != 1 || !Fields->getArray("files"))
    return std::nullopt;
  auto Decode = [](std::string &Text) {
    return absl::Base64Unescape(std::string(Text), &Text);
  };
  std::vector<Change> Changes;
  for (const json::Value &File : *Fields->getArray("files")) {
    Change &C = Changes.emplace_back();
    json::Path::Root Root;
    json::ObjectMapper O(File, Root);
    if (!O || !O.map("path", C.Path) || !O.map("old", C.Old) ||
        !O.map("new", C.New) || !O.map("folders", C.Folders) ||
        !Decode(C.Path) || (C.Old && !Decode(*C.Old)) || !Decode(C.New) ||
        !all_of(C.Folders, Decode))
      return std::nullopt;
  }
  return Changes;
}

static Error overwrite(StringRef Path, StringRef Bytes,
                       fs::CreationDisposition How) {
  int FD = -1;
  if (std::error_code EC = fs::openFileForWrite(Path, FD, How))
    return fileError(Path, EC);
  std::error_code EC = writeAll(FD, Bytes);
  if (!EC)
    EC = fs::resize_file(FD, Bytes.size());
  std::error_code Closed = fs::closeFile(FD);
  return fileError(Path, EC ? EC : Closed);
}

static std::optional<std::string> readIfThere(StringRef Path) {
  return expectedToOptional(readFile(Path));
}

static Error checkUnchanged(const Change &C) {
  if (C.Old ? readIfThere(C.Path) == C.Old
            : !fs::exists(C.Path) && !fs::is_symlink_file(C.Path))
    return Error::success();
  return fileError(C.Path,
                   "it has changed since the port read it; run the port again");
}

static Error apply(const Change &C) {
  if (!C.Folders.empty())
    if (Error E = fileError(C.Folders.front(),
                            fs::create_directories(C.Folders.front())))
      return E;
  return overwrite(C.Path, C.New,
                   C.Old ? fs::CD_OpenExisting : fs::CD_CreateNew);
}

/// Whether \p Now is some of \p Written, over what is left of \p Under.
static bool isPartlyWritten(StringRef Now, StringRef Written, StringRef Under) {
  size_t Done = mismatch(Now, Written).first - Now.begin();
  return Now == Written || Now.substr(Done) == Under.substr(Done);
}

static Error undo(ArrayRef<Change> Changes) {
  Error All = Error::success();
  for (const Change &C : reverse(Changes)) {
    std::optional<std::string> Now = readIfThere(C.Path);
    std::string Old = C.Old.value_or("");
    bool IsOurs = Now && (isPartlyWritten(*Now, C.New, Old) ||
                          isPartlyWritten(*Now, Old, C.New));
    if (Now != C.Old && !IsOurs)
      All = joinErrors(
          std::move(All),
          fileError(C.Path,
                    "it has been edited since an unfinished port wrote to it"));
    else if (Now != C.Old)
      All = joinErrors(std::move(All),
                       C.Old ? overwrite(C.Path, Old, fs::CD_OpenExisting)
                             : fileError(C.Path, fs::remove(C.Path)));
    for (const std::string &Folder : C.Folders)
      (void)fs::remove(Folder);
  }
  return All;
}

/// One for each file, though hard links give a file several names.
static Expected<std::vector<Change>> listChanges(ArrayRef<TextFile> Files) {
  std::vector<Change> Changes;
  std::map<fs::UniqueID, size_t> Seen;
  for (const TextFile &File : Files) {
    Change C{File.Path, File.Original, File.getBytes(), {}};
    if (Error E = checkUnchanged(C))
      return E;
    for (StringRef Folder = sys::path::parent_path(File.Path);
         !fs::exists(Folder); Folder = sys::path::parent_path(Folder))
      C.Folders.push_back(Folder.str());
    if (fs::file_status Status; !fs::status(C.Path, Status)) {
      // The mode counts even for root.
      if (!(Status.permissions() & fs::all_write) || !fs::can_write(C.Path))
        return fileError(C.Path,
                         "it is read-only, and the port must change it");
      auto [Earlier, IsNew] =
          Seen.try_emplace(Status.getUniqueID(), Changes.size());
      if (!IsNew && Changes[Earlier->second].New == C.New)
        continue;
      if (!IsNew)
        return fileError(
            C.Path, "it is the same file as " +
                        quote(Changes[Earlier->second].Path) +
                        ", and the port would change them in different ways");
    }
    Changes.push_back(std::move(C));
  }
  return Changes;
}

Error Transaction::recover() const {
  if (!fs::exists(Journal))
    return Error::success();
  // One that is cut short was being written, so no other file was.
  std::optional<json::Value> Value = expectedToOptional(readJSON(Journal));
  std::optional<std::vector<Change>> Changes =
      Value ? parseJournal(*Value) : std::vector<Change>();
  if (!Changes)
    return fileError(Journal, "it is not a journal that this Passport reads");
  if (Error E = undo(*Changes))
    return createStringError(toString(std::move(E)) +
                             "; mend the tree by hand, and remove " +
                             quote(Journal));
  if (!Changes->empty())
    WithColor::note(errs(), "passport") << "undid a port that was killed\n";
  return fileError(Journal, fs::remove(Journal));
}

Expected<std::unique_ptr<Transaction>> Transaction::begin(StringRef Folder) {
  int FD = -1;
  if (std::error_code EC = fs::openFileForRead(Folder, FD))
    return fileError(Folder, EC);
  std::unique_ptr<Transaction> Made(
      new Transaction((Folder + "/.passport-port").str(), FD));
  // LLVM's own lock needs a file that is open for writing.
  if (flock(FD, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK) {
    WithColor::note(errs(), "passport")
        << "waiting for another port in " << quote(Folder) << '\n';
    sys::RetryAfterSignal(-1, flock, FD, LOCK_EX);
  }
  if (Error E = tryUnlessEnding([&] { return Made->recover(); }))
    return E;
  return Made;
}

Transaction::~Transaction() { (void)fs::closeFile(Lock); }

Error Transaction::commit(ArrayRef<TextFile> Files) const {
  Expected<std::vector<Change>> Changes = listChanges(Files);
  if (!Changes)
    return Changes.takeError();
  return tryUnlessEnding([&]() -> Error {
    Error E = overwrite(Journal, printJournal(*Changes), fs::CD_CreateNew);
    size_t Begun = 0;
    while (!E && Begun != Changes->size())
      if (E = checkUnchanged((*Changes)[Begun]); !E)
        E = apply((*Changes)[Begun++]);
    if (E)
      if (Error Stuck = undo(ArrayRef(*Changes).take_front(Begun)))
        return joinErrors(std::move(E), std::move(Stuck));
    return joinErrors(std::move(E), fileError(Journal, fs::remove(Journal)));
  });
}
