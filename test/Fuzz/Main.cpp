// passport-fuzz --parser=NAME --scratch=FOLDER LIBFUZZER-ARGUMENTS
//
// libFuzzer passes over arguments that start with two dashes.

#include "Properties.h"
#include "llvm/Support/raw_ostream.h"

using namespace llvm;
using namespace passport::test;

static const Parser *Chosen;
static std::string Scratch;

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.
extern "C" int LLVMFuzzerInitialize(const int *Argc, char ***Argv) {
  for (StringRef Word : ArrayRef(*Argv, *Argc)) {
    if (Word.consume_front("--scratch="))
      Scratch = Word;
    for (const Parser &Each : getParsers())
      if (Word == "--parser=" + Each.Name.str())
        Chosen = &Each;
  }
  if (Chosen && StringRef(Scratch).starts_with('/'))
    return 0;
  errs() << "give a --parser=NAME and an absolute --scratch=FOLDER\n";
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const char *Data, size_t Size) {
  Chosen->Try({Data, Size}, Scratch);
  return 0;
}
// NOLINTEND(readability-identifier-naming)
