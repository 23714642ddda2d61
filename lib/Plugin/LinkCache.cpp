#include "Plugin/LinkCache.h"
#include "Compat/Host.h"
#include "Model/ModelFiles.h"
#include "Plugin/HostCommand.h"
#include "Plugin/UnderBuild.h"
#include "Support/BuildRecord.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BLAKE3.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

namespace {

struct Link {
  std::string Cache, Output;
  /// LLVM options without their dashes: those in the cache key, and the rest.
  std::vector<std::string> Keyed, Unkeyed;

  bool keyShowsPlugin() const {
    return any_of(Keyed, [](StringRef O) { return O.starts_with("load="); });
  }
};

} // namespace

static Expected<Link> readLink() {
  Expected<HostCommand> Host = readHostCommand();
  if (!Host)
    return Host.takeError();
  Link L{Host->Cache, Host->Output, {}, {}};
  for (StringRef Option : Host->LLVMOptions)
    L.Keyed.emplace_back(Option.ltrim('-'));
  for (const std::string &Plugin : Host->PassPlugins)
    L.Unkeyed.push_back("load=" + Plugin);
  // LLVM's own options are left to the linker, as they are without Passport.
  for (StringRef Option : Host->LTOOptions)
    if (findOption(Option) || getOptionName(Option) == "load")
      L.Unkeyed.emplace_back(Option.ltrim('-'));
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
  std::vector<std::string> Parts;
  Parts.reserve(L.Unkeyed.size());
  // A file counts by its contents, so `passport build` may hand over a copy.
  for (StringRef Option : L.Unkeyed)
    Parts.emplace_back(
        hasTrait(Option, OptionInfo::Reads) ? getOptionName(Option) : Option);
  // Another plugin may be what loads this one.
  std::string Self = "load=" + compat::getOwnFile();
  for (StringRef Option :
       concat<const std::string>(L.Keyed, L.Unkeyed, ArrayRef(Self))) {
    auto [Name, Path] = Option.split('=');
    if (hasTrait(Name, OptionInfo::Writes))
      return createStringError(
          "-" + Name + " would miss the modules that the ThinLTO cache " +
          quote(L.Cache) + " serves; link without the cache");
    if (Name != "load" && !hasTrait(Name, OptionInfo::Reads))
      continue;
    // A file that cannot be read is reported by the compilation that wants it.
    for (const std::string &File : listModelFiles(Path)) {
      ErrorOr<MD5::MD5Result> Contents = sys::fs::is_regular_file(File)
                                             ? sys::fs::md5_contents(File)
                                             : MD5::MD5Result{};
      Parts.emplace_back(Contents ? Contents->digest().str() : "");
    }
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

/// No compilation will tell `passport build` of the code that the cache serves.
static Error reportCache(const Link &L) {
  std::string Mark = L.Cache + "/" + AdvisedCacheMark;
  bool IsAdvised = sys::fs::exists(Mark);
  // Or lld would prune it as unused.
  if (Error E = IsAdvised ? writeFile(Mark, "") : Error::success())
    return E;
  BuildRecord Record;
  Record.Is = IsAdvised ? BuildRecord::CachedLink : BuildRecord::IdleCachedLink;
  Record.Output = L.Output;
  return appendBuildRecord(getBuildFolder(), std::move(Record));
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
  return getBuildFolder().empty() ? Error::success() : reportCache(*L);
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
