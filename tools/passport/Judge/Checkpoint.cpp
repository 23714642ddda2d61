#include "Judge/Checkpoint.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Config/llvm-config.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

constexpr StringLiteral Format = "passport-checkpoint";
constexpr int64_t Version = 1;

static Error writeJSON(StringRef Path, const json::Value &Value) {
  return writeFile(Path, formatv("{0}\n", Value).str());
}

Expected<Checkpoint> Checkpoint::open(StringRef Folder, bool WithSpare) {
  Checkpoint C(makeAbsolute(Folder));
  std::string Path = (Folder + "/checkpoint.json").str();
  if (!sys::fs::exists(Path)) {
    if (Error E = fileError(Folder, sys::fs::create_directories(Folder)))
      return E;
    if (Error E = writeJSON(
            Path, json::Object{{"format", Format}, {"version", Version}}))
      return E;
  }
  Expected<json::Value> Header = readJSON(Path);
  if (!Header)
    return Header.takeError();
  const json::Object *Fields = Header->getAsObject();
  if (!Fields || Fields->getString("format") != Format)
    return fileError(Path, "it is not a checkpoint of Passport's");
  if (Fields->getInteger("version") != Version)
    return fileError(Path, "its format version is not " + Twine(Version) +
                               ", which this Passport reads");
  SmallString<128> Spare;
  if (WithSpare && sys::path::cache_directory(Spare)) {
    sys::path::append(Spare, "passport", makeKey({C.Folder}));
    if (!sys::fs::create_directories(Spare))
      C.Spare = Spare.str();
  }
  return C;
}

std::string Checkpoint::makeKey(ArrayRef<std::string> Sources) {
  BLAKE3 Hash;
  Hash.update((LLVM_VERSION_STRING + ScoringMethod).str());
  for (const std::string &Source : Sources) {
    Hash.update("/" + std::to_string(Source.size()) + "/");
    Hash.update(Source);
  }
  return toHex(Hash.final<16>(), /*LowerCase=*/true);
}

static std::vector<std::string> listEntries(StringRef Folder,
                                            StringRef Suffix = "") {
  std::vector<std::string> Entries;
  std::error_code EC;
  for (sys::fs::directory_iterator File(Folder, EC), End; !EC && File != End;
       File.increment(EC))
    if (StringRef Key = sys::path::stem(File->path());
        Key.size() == 32 && all_of(Key, isHexDigit) &&
        StringRef(File->path()).ends_with(Suffix))
      Entries.push_back(File->path());
  return Entries;
}

std::vector<std::string> Checkpoint::list(StringRef Suffix) const {
  return listEntries(Folder, Suffix);
}

void Checkpoint::remove(bool Fetched) const {
  if (!Spare.empty() && Fetched)
    (void)sys::fs::remove_directories(Spare);
  for (const std::string &Entry : listEntries(Folder))
    if (StringRef(Entry).ends_with(".json") == Fetched)
      (void)sys::fs::remove(Entry);
  removeIfEmpty();
}

void Checkpoint::removeIfEmpty() const {
  if (!listEntries(Folder).empty() || !listEntries(Spare).empty())
    return;
  for (const std::string &Path : {Spare, Folder + "/checkpoint.json", Folder})
    (void)sys::fs::remove(Path);
}

void Checkpoint::forget(StringRef Key) const {
  (void)sys::fs::remove(getPath(Key, ".json"));
  if (!Spare.empty())
    (void)sys::fs::remove(Spare + "/" + Key);
}

Error Checkpoint::damaged(StringRef Key) const {
  return fileError(getPath(Key, ".json"),
                   "this entry is damaged; remove it to have it made again");
}

Error Checkpoint::fetch(
    StringRef Key, function_ref<Expected<json::Value>()> Make,
    function_ref<bool(const json::Value &, json::Path)> Read) const {
  std::string Path = getPath(Key, ".json");
  if (!sys::fs::exists(Path)) {
    std::string Copy = Spare.empty() ? "" : (Spare + "/" + Key).str();
    Expected<json::Value> Made =
        sys::fs::exists(Copy) ? readJSON(Copy) : Make();
    if (!Made)
      return Made.takeError();
    // The work goes on without its spare.
    if (!Copy.empty())
      consumeError(writeJSON(Copy, *Made));
    // Making it may have removed the folder.
    if (Error E = open(Folder).takeError())
      return E;
    if (Error E = writeJSON(Path, *Made))
      return E;
  }
  // A new entry is read back too, so that both kinds of run see the same.
  std::optional<json::Value> Value = expectedToOptional(readJSON(Path));
  json::Path::Root Root;
  return Value && Read(*Value, Root) ? Error::success() : damaged(Key);
}
