#include "Plugin/LinkCache.h"
#include "Plugin/Flags.h"
#include "Plugin/OptionTable.h"
#include "Support/Diagnostics.h"
#include "Support/WriteAll.h"
#include "passport/Model.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

namespace {

struct Link {
  std::string Cache;
  /// LLVM options without their dashes: those in the cache key, and the rest.
  std::vector<std::string> Keyed, Unkeyed;

  bool keyShowsPlugin() const {
    return any_of(Keyed, [](StringRef O) { return O.starts_with("load="); });
  }
};

} // namespace

/// The value of option \p Name at the head of \p Words, in any linker's syntax.
static std::optional<StringRef> valueOf(ArrayRef<std::string> Words,
                                        StringRef Name) {
  StringRef Word = StringRef(Words.front()).ltrim("-/");
  if (Word.size() == Words.front().size() ||
      !Word.consume_front_insensitive(Name))
    return std::nullopt;
  if (Word.empty() && Words.size() > 1)
    return Words[1];
  if (Word.consume_front("=") || Word.consume_front(":"))
    return Word;
  return std::nullopt;
}

static Expected<Link> readLink() {
  Expected<std::vector<std::string>> Words = readCommandLine();
  if (!Words)
    return Words.takeError();
  // ld, ld.lld, ld64.lld, lld-link and wasm-ld.
  Link L;
  if (!sys::path::filename(Words->front()).contains("ld"))
    return L;

  for (ArrayRef<std::string> Rest = *Words; !Rest.empty();
       Rest.consume_front()) {
    for (StringRef Name :
         {"thinlto-cache-dir", "cache_path_lto", "lldltocache"})
      L.Cache = valueOf(Rest, Name).value_or(L.Cache).str();
    if (std::optional<StringRef> Option = valueOf(Rest, "mllvm"))
      L.Keyed.emplace_back(Option->ltrim('-'));
    if (std::optional<StringRef> Plugin = valueOf(Rest, "load-pass-plugin"))
      L.Unkeyed.push_back("load=" + Plugin->str());
    StringRef Passed = valueOf(Rest, "plugin-opt").value_or("");
    if (Passed.consume_front("cache-dir="))
      L.Cache = Passed;
    // LLVM's own options are left to the linker, as they are without Passport.
    else if (Passed.starts_with("-") &&
             (findOption(Passed) || getOptionName(Passed) == "load"))
      L.Unkeyed.emplace_back(Passed.ltrim('-'));
  }
  for (StringRef Option : readVariable())
    L.Unkeyed.emplace_back(Option.ltrim('-'));
  return L;
}

static std::string digestOf(ArrayRef<std::string> Parts) {
  BLAKE3 Hasher;
  for (const std::string &Part : Parts) {
    Hasher.update(std::to_string(Part.size()) + ":");
    Hasher.update(Part);
  }
  return toHex(Hasher.final<16>(), /*LowerCase=*/true);
}

/// All that can change the code and is not in the key.
static Expected<std::string> digestPolicy(const Link &L) {
  std::vector<std::string> Parts = L.Unkeyed;
  Parts.emplace_back(PASSPORT_VERSION);
  Parts.emplace_back(Model::getEmbeddedFile());
  for (StringRef Option : concat<const std::string>(L.Keyed, L.Unkeyed)) {
    auto [Name, Path] = Option.split('=');
    if (hasTrait(Name, OptionInfo::Writes))
      return createStringError(
          "-" + Name + " would miss the modules that the ThinLTO cache " +
          quote(L.Cache) + " serves; link without the cache");
    if (Name != "load" && !hasTrait(Name, OptionInfo::Reads))
      continue;
    // A file that cannot be read is reported by the compilation that wants it.
    ErrorOr<MD5::MD5Result> Contents = sys::fs::is_regular_file(Path)
                                           ? sys::fs::md5_contents(Path)
                                           : MD5::MD5Result{};
    Parts.emplace_back(Contents ? Contents->digest().str() : "");
  }
  return digestOf(Parts);
}

static Error emptyCache(StringRef Folder) {
  std::error_code EC;
  for (sys::fs::directory_iterator Entry(Folder, EC), End; !EC && Entry != End;
       Entry.increment(EC))
    if (sys::path::filename(Entry->path()).starts_with("llvmcache-"))
      if (std::error_code Failed = sys::fs::remove(Entry->path()))
        return errorCodeToError(Failed);
  return errorCodeToError(EC);
}

/// Returns with the stamp equal to \p Policy, and locked until the process
/// ends.
static Error holdStamp(StringRef Folder, int Stamp, StringRef Policy) {
  using sys::fs::LockKind;
  for (LockKind Lock : {LockKind::Shared, LockKind::Exclusive}) {
    // Two links that each waited to raise a shared lock would deadlock.
    (void)sys::fs::unlockFile(Stamp);
    if (std::error_code EC = sys::fs::lockFile(Stamp, Lock))
      return errorCodeToError(EC);
    std::string Found(Policy.size(), '\0');
    Expected<size_t> Size =
        sys::fs::readNativeFileSlice(Stamp, {Found.data(), Found.size()}, 0);
    if (!Size)
      return Size.takeError();
    if (Found == Policy)
      break;
    if (Lock == LockKind::Shared)
      continue;
    // With no stamp, nothing is known of the entries that are there.
    if (Error E = emptyCache(Folder))
      return E;
    if (std::error_code EC = writeAll(Stamp, Policy))
      return errorCodeToError(EC);
  }
  return errorCodeToError(sys::fs::lockFile(Stamp, LockKind::Shared));
}

Error passport::stampLinkCache() {
  Expected<Link> L = readLink();
  if (!L || L->Cache.empty() || !L->keyShowsPlugin())
    return L.takeError();
  Expected<std::string> Policy = digestPolicy(*L);
  if (!Policy)
    return Policy.takeError();

  // Links with other options have other keys, and so a stamp of their own.
  SmallString<128> Path(L->Cache);
  sys::path::append(Path, "passport-" + digestOf(L->Keyed) + ".stamp");
  int Stamp = -1;
  std::error_code EC = sys::fs::create_directories(L->Cache);
  if (!EC)
    EC = sys::fs::openFileForReadWrite(Path, Stamp, sys::fs::CD_OpenAlways,
                                       sys::fs::OF_None);
  if (Error E = EC ? errorCodeToError(EC) : holdStamp(L->Cache, Stamp, *Policy))
    return createStringError("cannot stamp the ThinLTO cache " +
                             quote(L->Cache) + ": " + toString(std::move(E)));
  return Error::success();
}

Error passport::checkLinkCacheIsKeyed() {
  Expected<Link> L = readLink();
  if (!L || L->Cache.empty() || L->keyShowsPlugin())
    return L.takeError();
  return createStringError(
      "the ThinLTO cache " + quote(L->Cache) +
      " cannot tell this link's code from stock LLVM's; load the plugin with "
      "-mllvm -load=PLUGIN");
}
