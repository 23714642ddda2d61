// What threads share. The "tsan" preset runs these under ThreadSanitizer.

#include "Harness.h"
#include "Process/Parallel.h"
#include "Process/Process.h"
#include "Support/Files.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringExtras.h"

using namespace llvm;
using namespace passport;
using namespace passport::test;

namespace {
struct ThreadsTest : BothManagers {};
} // namespace

TEST_P(ThreadsTest, TheEmbeddedModelDecidesAlikeOnEach) {
  Options Opts = getOptions();
  Opts.Eviction.Mode = AdvisorMode::Release;
  const std::string Expected = compile(Opts);
  ASSERT_THAT(Expected, testing::HasSubstr("clobber"));
  cantFail(runInParallel("", 8, 4, [&](size_t) {
    EXPECT_EQ(compile(Opts), Expected);
    return Error::success();
  }));
}

TEST_P(ThreadsTest, TheSearchDecidesAlikeOnEach) {
  Options Opts = getOptions();
  Opts.Search = true;
  std::string IR = cantFail(readFile(PASSPORT_TEST_INPUTS "/version-1/in.ll"));
  const std::string Expected = compile(Opts, nullptr, IR);
  ASSERT_THAT(Expected, testing::HasSubstr("stir:"));
  ASSERT_NE(Expected, compile(getOptions(), nullptr, IR));
  cantFail(runInParallel("", 4, 4, [&](size_t) {
    EXPECT_EQ(compile(Opts, nullptr, IR), Expected);
    return Error::success();
  }));
}

PASSPORT_UNDER_BOTH(ThreadsTest);

TEST(Threads, AppendWholeRecordsAfterOneHeader) {
  ScratchFile File;
  constexpr size_t Writers = 16, Length = 1 << 18;
  cantFail(runInParallel("", Writers, 4, [&](size_t I) {
    OutputAppender Out(File.getPath(), "header\n");
    Out.append(std::string(Length, char('a' + I)) + "\n");
    return Out.finish();
  }));
  std::string Text = File.read();
  SmallVector<StringRef> Lines;
  SplitString(Text, Lines);
  ASSERT_EQ(Lines.size(), Writers + 1);
  EXPECT_EQ(Lines.front(), "header");
  for (StringRef Line : drop_begin(Lines))
    EXPECT_EQ(Line.count(Line.front()), Length);
}

TEST(Threads, ReportTheFirstFailureWhateverTheTiming) {
  EXPECT_EQ(toString(runInParallel("", 200, 4,
                                   [](size_t I) {
                                     return I < 50
                                                ? Error::success()
                                                : createStringError(utostr(I));
                                   })),
            "50");
}
