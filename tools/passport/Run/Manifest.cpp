#include "Run/Manifest.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

using namespace llvm;
using namespace passport;

Error passport::checkPlainName(StringRef Name) {
  if (!Name.empty() && Name.size() <= 64 && all_of(Name, [](char C) {
        return isAlnum(C) || StringRef("_-.+").contains(C);
      }))
    return Error::success();
  return createStringError("the name " + quote(Name) +
                           " is not 1 to 64 letters, digits and _-.+");
}

/// A misspelt field would otherwise change what is measured in silence.
static Error checkFields(const json::Object &Fields,
                         ArrayRef<std::string> Known) {
  for (const auto &Field : Fields)
    if (StringRef Key = Field.first; !is_contained(Known, Key))
      return createStringError("unknown field " + quote(Key) +
                               suggest(Key, Known));
  return Error::success();
}

static Expected<Workload> parseWorkload(const json::Value &Value,
                                        StringRef Label, StringRef Folder) {
  if (const json::Object *Fields = Value.getAsObject())
    if (Error E = checkFields(*Fields,
                              {"name", "sources", "compile_flags", "link_flags",
                               "arguments", "profile_arguments"}))
      return E;
  Workload W;
  W.Folder = Folder;
  json::Path::Root Root(Label);
  json::ObjectMapper O(Value, Root);
  if (!O || !O.map("name", W.Name) || !O.map("sources", W.Sources) ||
      !O.mapOptional("compile_flags", W.CompileFlags) ||
      !O.mapOptional("link_flags", W.LinkFlags) ||
      !O.mapOptional("arguments", W.Arguments) ||
      !O.map("profile_arguments", W.ProfileArguments))
    return Root.getError();
  if (Error E = checkPlainName(W.Name))
    return E;
  if (W.Sources.empty())
    return createStringError(quote(W.Name) + " has no sources");
  for (const std::string &Source : W.Sources)
    if (Error E = checkFile(makeAbsolute(Source, Folder)))
      return E;
  return W;
}

static Expected<std::vector<Workload>> parse(const json::Value &Value,
                                             StringRef Folder) {
  const json::Object *Fields = Value.getAsObject();
  if (!Fields || Fields->getString("format") != "passport-workloads")
    return createStringError(
        "not a manifest: its \"format\" is not \"passport-workloads\"");
  if (Fields->getInteger("version") != 1)
    return createStringError("its format version is not 1");
  if (Error E = checkFields(*Fields, {"format", "version", "workloads"}))
    return E;
  const json::Array *Listed = Fields->getArray("workloads");
  if (!Listed || Listed->empty())
    return createStringError("no workloads are listed");

  std::vector<Workload> All;
  for (auto [I, Entry] : enumerate(*Listed)) {
    Expected<Workload> W =
        parseWorkload(Entry, "workloads[" + utostr(I) + "]", Folder);
    if (!W)
      return W.takeError();
    if (any_of(All, [&](const Workload &Old) { return Old.Name == W->Name; }))
      return createStringError(quote(W->Name) + " is listed twice");
    All.push_back(std::move(*W));
  }
  return All;
}

bool passport::isManifest(StringRef Path) {
  return Path.ends_with_insensitive(".json") && !sys::fs::is_directory(Path);
}

Expected<std::vector<Workload>> passport::readManifest(StringRef Path) {
  Expected<json::Value> Value = readJSON(Path);
  if (!Value)
    return Value.takeError();
  Expected<std::vector<Workload>> All =
      parse(*Value, sys::path::parent_path(makeAbsolute(Path)));
  if (!All)
    return fileError(Path, All.takeError());
  return All;
}

Expected<std::vector<Workload>>
passport::readManifests(ArrayRef<std::string> Paths,
                        ArrayRef<std::string> Only) {
  std::vector<Workload> All;
  std::vector<std::string> Names;
  for (const std::string &Path : Paths) {
    if (!isManifest(Path))
      return fileError(Path, "only other manifests can go with a manifest");
    Expected<std::vector<Workload>> Some = readManifest(Path);
    if (!Some)
      return Some;
    for (Workload &W : *Some) {
      if (is_contained(Names, W.Name))
        return fileError(Path,
                         quote(W.Name) + " is in an earlier manifest too");
      Names.push_back(W.Name);
      if (Only.empty() || is_contained(Only, W.Name))
        All.push_back(std::move(W));
    }
  }
  for (const std::string &Name : Only)
    if (!is_contained(Names, Name))
      return fileError(Paths.back(),
                       "no workload " + quote(Name) + suggest(Name, Names));
  return All;
}
