#include "Compat/Release.h"
#include "Support/Diagnostics.h"
#include "Support/Files.h"
#include "Support/OptionTable.h"
#include "Toolchain/Subcommand.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::tool;

static Subcommand::Action runFlags;
static Subcommand Command("flags",
                          "Print the flags that load the plugin, as in: "
                          "llc $(passport flags llc) -enable-new-pm in.bc",
                          runFlags);
static cl::opt<std::string> Host(cl::Positional, cl::Required, cl::sub(Command),
                                 cl::desc("<llc, clang, flang, lld or lli>"));

/// A shell and a response file both read this back.
static std::string escape(StringRef Word) {
  std::string Text;
  for (char C : Word) {
    if (isASCII(C) && !isAlnum(C) && !StringRef("+,-./:=@_").contains(C))
      Text += '\\';
    Text += C;
  }
  return Text;
}

/// A driver gives -mllvm to its assembler too, which has no plugin and refuses
/// Passport's options. So those go to the compiler alone.
static std::vector<std::string> forHost(ArrayRef<std::string> Flags) {
  if (Host != "clang" && Host != "flang")
    return Flags;
  std::vector<std::string> Words;
  while (!Flags.empty()) {
    ArrayRef<std::string> Given =
        Flags.take_front(Flags.front() == "-mllvm"      ? 2
                         : Flags.front() == "-X" + Host ? 2
                                                        : 1);
    Flags = Flags.drop_front(Given.size());
    StringRef Option = Given.back();
    Option.consume_front("-mllvm=");
    if (Given.front() != "-X" + Host && Option.starts_with('-') &&
        findOption(Option))
      append_values(Words, "-X" + Host, "-mllvm", "-X" + Host, Option.str());
    else
      append_range(Words, Given);
  }
  return Words;
}

static Expected<Status> runFlags(const CompileJob &Llc) {
  std::vector<std::string> Words = Llc.Tools.getLoadingFlags(Host);
  if (Words.empty() && Host != "lli")
    return createStringError("the host is llc, clang, flang, lld or lli, not " +
                             quote(Host));
  for (const std::string &Plugin : concat<const std::string>(
           ArrayRef(Llc.Tools.Passport), Llc.Tools.Plugins)) {
    if (Error E = checkFile(Plugin))
      return E;
    if (Host == "lli")
      Words.push_back(compat::LliLoads.str() + Plugin);
  }
  for (StringRef Word : Llc.Options)
    if (Host == "lli" && compat::LliLoads != "-load=" &&
        Word.starts_with('-') && findOption(Word))
      return createStringError("this lli reads its options before it loads the "
                               "plugin; put " +
                               quote(Word) + " in " + OptionsVariable);
  append_range(Words, forHost(Llc.Options));
  outs() << join(map_range(Words, escape), " ") << '\n';
  return Clean;
}
