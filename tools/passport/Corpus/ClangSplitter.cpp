#include "Corpus/ClangSplitter.h"
#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"

using namespace clang::tooling;
using namespace llvm;

// Clang gets one plain entry at a time. It would refuse a whole file for a key
// that it does not know, and would not say where.
void passportSplitCommand(StringRef Command, std::vector<std::string> &Words,
                          std::string &Why) {
  json::Value Alone = json::Array{
      json::Object{{"directory", "/"}, {"file", "file"}, {"command", Command}}};
  std::string Text = formatv("{0}", Alone);
  if (auto Database = JSONCompilationDatabase::loadFromBuffer(
          Text, Why, JSONCommandLineSyntax::Gnu))
    Words = Database->getAllCompileCommands().front().CommandLine;
}
