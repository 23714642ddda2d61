// The fuzzer's properties, on its samples and on seeded mutations of them. A
// sample whose name starts with "bad-" must be refused.

#include "Properties.h"
#include "Support/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "gtest/gtest.h"
#include <random>

using namespace llvm;
using namespace passport;
using namespace passport::test;

static std::string mutate(std::string Bytes, std::mt19937 &Random) {
  size_t At = Random() % Bytes.size(), Length = 1 + (Random() % 8);
  switch (Random() % 4) {
  case 0:
    return Bytes.replace(At, 1, 1, char(Random()));
  case 1:
    return Bytes.erase(At, Length);
  case 2:
    return Bytes.insert(At, Bytes.substr(Random() % Bytes.size(), Length));
  default:
    return Bytes.substr(0, At);
  }
}

namespace {
struct ParserTest : testing::TestWithParam<Parser> {};
} // namespace

TEST_P(ParserTest, KeepsItsProperties) {
  SmallString<128> Folder;
  ASSERT_FALSE(sys::fs::createUniqueDirectory("passport", Folder));
  scope_exit Remove([&] { (void)sys::fs::remove_directories(Folder); });
  auto Try = [&](StringRef Bytes) {
    return GetParam().Try(Bytes, std::string(Folder));
  };

  unsigned Accepted = 0, Refused = 0;
  std::error_code EC;
  for (sys::fs::directory_iterator
           File(PASSPORT_TEST_INPUTS "/../Fuzz/Inputs/" + GetParam().Name, EC),
       End;
       !EC && File != End; File.increment(EC)) {
    std::string Sample = cantFail(readFile(File->path()));
    EXPECT_NE(Try(Sample),
              sys::path::filename(File->path()).starts_with("bad-"))
        << File->path();
    // NOLINTNEXTLINE(bugprone-random-generator-seed): a test must repeat.
    std::mt19937 Random(1);
    for (unsigned I = 0; I != 300; ++I)
      ++(Try(mutate(Sample, Random)) ? Accepted : Refused);
  }
  EXPECT_GT(Accepted, 0U);
  EXPECT_GT(Refused, 0U);
}

INSTANTIATE_TEST_SUITE_P(Of, ParserTest,
                         testing::ValuesIn(getParsers().begin(),
                                           getParsers().end()),
                         [](const testing::TestParamInfo<Parser> &Info) {
                           return Info.param.Name.str();
                         });
