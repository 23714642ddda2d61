#include "Corpus/BuildDatabase.h"
#include "Corpus/CorpusWriter.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "absl/container/btree_set.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/TargetParser/Triple.h"

using namespace llvm;
using namespace passport;
namespace path = llvm::sys::path;

static bool isCOrCXX(StringRef File) {
  return is_contained({".c", ".i", ".C", ".cc", ".cp", ".cpp", ".CPP", ".cxx",
                       ".c++", ".ii", ".cppm", ".ccm", ".cxxm", ".c++m", ".ixx",
                       ".mpp", ".mxx", ".iim", ".pcm"},
                      path::extension(File));
}

static bool isModuleUnit(StringRef File, ArrayRef<std::string> Flags) {
  return path::extension(File) != ".pcm" &&
         (is_contained({".cppm", ".ccm", ".cxxm", ".c++m", ".iim"},
                       path::extension(File)) ||
          is_contained(Flags, "c++-module") ||
          is_contained(Flags, "-xc++-module"));
}

static bool usesLTO(ArrayRef<std::string> Flags) {
  for (StringRef Flag : reverse(Flags))
    if (Flag == "-fno-lto" || Flag.split('=').first == "-flto")
      return Flag != "-fno-lto";
  return false;
}

static bool isLauncher(StringRef Word) {
  return Word.contains('=') || is_contained({"ccache", "sccache", "buildcache",
                                             "distcc", "icecc", "env"},
                                            path::filename(Word));
}

static bool compiles(ArrayRef<std::string> Words) {
  StringRef Program = path::filename(Words.front());
  bool IsCompiler =
      is_contained(Words, "-c") ||
      any_of(std::array{"cc", "++", "clang", "icx", "icpx"},
             [&](const char *Part) { return Program.contains(Part); });
  return IsCompiler && none_of(Words, [](StringRef Word) {
           // Some tools record the driver's own -cc1 process as well.
           return is_contained({"-E", "-M", "-MM", "-fsyntax-only", "-cc1",
                                "--precompile", "c-header", "c++-header",
                                "-xc-header", "-xc++-header"},
                               Word);
         });
}

/// Narrows \p E to its compiler's command, or gives false if it has none. Ninja
/// lists every rule, and a rule may be "cd DIR && cc ... && mv ...".
static bool findCompiler(BuildEntry &E) {
  for (ArrayRef<std::string> Rest = E.Words; !Rest.empty();) {
    ArrayRef<std::string> Words = Rest.take_until([](StringRef Word) {
      return is_contained({"&&", "||", ";", "|"}, Word);
    });
    Rest = Rest.drop_front(std::min(Words.size() + 1, Rest.size()));
    Words = Words.take_until(
        [](StringRef Word) { return Word.ltrim("12&").starts_with('>'); });
    while (Words.size() > 1 && isLauncher(Words[0]) && Words[1][0] != '-')
      Words.consume_front();
    if (Words.size() == 2 && Words[0] == "cd") {
      E.Folder = makeAbsolute(Words[1], E.Folder);
    } else if (!Words.empty() && compiles(Words)) {
      E.Words = Words.vec();
      return true;
    }
  }
  return false;
}

/// The flags with which clang's driver stands in for the entry's compiler.
static std::vector<std::string> translate(ArrayRef<std::string> Words) {
  std::vector<std::string> Flags;
  StringRef Program = path::filename(Words.consume_front());
  if (Program.contains("++"))
    Flags.emplace_back("--driver-mode=g++");
  // As in aarch64-linux-gnu-gcc-12.
  StringRef Prefix = Program.rtrim("0123456789.-").rsplit('-').first;
  if (Triple(Prefix).getArch() != Triple::UnknownArch)
    Flags.push_back(("--target=" + Prefix).str());

  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    // CMake names the header too, and the build's clang may be another.
    if (Word == "-Xclang" && Words.size() >= 3 && Words[0] == "-include-pch")
      Words = Words.drop_front(3);
    // A plugin of GCC's would not load.
    else if (Word.starts_with("-fplugin") && !Program.contains("clang"))
      continue;
    // These would split the compile into several jobs, or end it early.
    else if (!is_contained({"--", "-S", "-emit-llvm", "-save-temps",
                            "--save-temps", "-fno-integrated-as",
                            "-no-integrated-as"},
                           Word.split('=').first))
      Flags.push_back(Word.str());
  }
  return dropFlags(Flags, {"-o"});
}

/// The flag of \p Flags that clang's error quotes, or whose value it quotes.
static std::optional<std::string> findBlamedFlag(StringRef Why,
                                                 ArrayRef<std::string> Flags) {
  // An error in the source starts with its place.
  StringRef Place = Why.split("error: ").first;
  if (Place.count(':') > 1)
    return std::nullopt;
  for (StringRef Flag : reverse(Flags)) {
    auto [Name, Value] = Flag.split('=');
    auto Quotes = [&](const Twine &Text) {
      return Why.contains(("'" + Text + "'").str());
    };
    if (Flag.starts_with("-Wa,") && Quotes("-Wa,") &&
        any_of(split(Flag, ','), [&](StringRef Part) { return Quotes(Part); }))
      return Flag.str();
    bool IsSetting = Flag.starts_with("-m") || Flag.starts_with("-f") ||
                     Flag.starts_with("-g");
    if (Flag.starts_with('-') &&
        ((Quotes(Flag) && (IsSetting || Why.contains("unknown argument"))) ||
         (IsSetting && !Value.empty() &&
          (Why.contains("unknown") || Why.contains("unsupported") ||
           Why.contains("invalid")) &&
          (Quotes(Value) || Quotes(Name + "=")))))
      return Flag.str();
  }
  return std::nullopt;
}

static Expected<ModuleContents> compileWith(std::vector<std::string> Flags,
                                            StringRef File,
                                            const Clang &Compiler) {
  append_values(Flags, "-fno-lto", "-fno-whole-program-vtables",
                "-fembed-bitcode=off");
  // A module unit is then compiled in one step, and its interface is not
  // written.
  if (isModuleUnit(File, Flags))
    Flags.emplace_back("-fmodules-reduced-bmi");
  Expected<std::vector<std::string>> Command = Compiler.expand(Flags, File);
  if (!Command)
    return Command.takeError();
  if (!is_contained(*Command, "-emit-obj"))
    return createStringError("its command makes no object");
  std::vector<std::string> Frontend =
      dropAdvice(dropFlags(*Command, {"-fembed-bitcode="}));
  replace(Frontend, std::string("-emit-obj"), std::string("-emit-llvm-bc"));
  // The order of a value's uses shapes the code.
  append_values(Frontend, "-emit-llvm-uselists", "-o", "-");
  Expected<std::string> Bitcode = Compiler.run(Frontend);
  if (!Bitcode)
    return Bitcode.takeError();
  return ModuleContents{
      std::move(*Bitcode),
      keepCodeGeneration(ArrayRef(*Command).drop_back(3), Compiler.Folder)};
}

static Expected<ModuleContents>
compile(const BuildEntry &E, const Clang &Compiler, ArrayRef<std::string> Extra,
        function_ref<void(const Twine &)> Note) {
  std::vector<std::string> Flags = translate(E.Words);
  erase(Flags, "-fno-modules-reduced-bmi");
  if (usesLTO(Flags) || usesLTO(Extra))
    Note("left out -flto: each file is optimised by itself");
  // GCC has flags and values that clang lacks, and only clang knows which.
  for (;;) {
    std::vector<std::string> All = Flags;
    append_range(All, Extra);
    Expected<ModuleContents> Made = compileWith(All, E.File, Compiler);
    if (Made)
      return Made;
    Error Failure = Made.takeError();
    std::optional<std::string> Flag =
        findBlamedFlag(toStringWithoutConsuming(Failure), Flags);
    if (!Flag)
      return fileError(E.File, std::move(Failure));
    consumeError(std::move(Failure));
    Note("left out " + quote(*Flag) + ", which clang does not know");
    erase(Flags, *Flag);
  }
}

Expected<std::vector<ModuleSource>>
passport::readCompileCommands(StringRef Build, const Clang &Compiler,
                              ArrayRef<std::string> Flags,
                              const std::function<void(const Twine &)> &Note) {
  SmallString<128> Path(Build);
  if (sys::fs::is_directory(Path))
    path::append(Path, "compile_commands.json");
  Expected<std::vector<BuildEntry>> List = readBuildDatabase(Path, isCOrCXX);
  if (!List)
    return List.takeError();

  // Sorted, so that names do not depend on the order in which a build ran.
  absl::btree_set<BuildEntry> Entries;
  size_t Skipped = 0;
  for (BuildEntry &E : *List)
    if (findCompiler(E))
      Entries.insert(std::move(E));
    else
      ++Skipped;
  if (Entries.empty())
    return fileError(Path, "no entry compiles C or C++");
  if (Skipped)
    Note("left out the entries that compile no C or C++: " + Twine(Skipped) +
         " of " + Twine(List->size()));

  // What the first and the last path share, all do.
  StringRef Root = Entries.begin()->File;
  do
    Root = Root.rsplit('/').first;
  while (!StringRef(Entries.rbegin()->File).starts_with(Root.str() + "/"));

  std::vector<ModuleSource> Sources;
  StringMap<unsigned> Uses;
  for (const BuildEntry &E : Entries) {
    std::string Name = E.File.substr(Root.size() + 1);
    if (unsigned Use = ++Uses[Name]; Use > 1)
      Name += "." + std::to_string(Use);
    Sources.push_back({Name, E.File, "",
                       [E, Note, Extra = Flags.vec(),
                        There = Clang{Compiler.Tools, E.Folder}] {
                         return compile(E, There, Extra, Note);
                       },
                       usesLTO(E.Words), E.Folder});
  }
  return Sources;
}
