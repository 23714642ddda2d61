#ifndef PASSPORT_UNITTESTS_HARNESS_H
#define PASSPORT_UNITTESTS_HARNESS_H

#include "passport/Pipeline.h"
#include "llvm/Target/TargetMachine.h"
#include "gmock/gmock.h"

namespace passport::test {

/// Null if this LLVM lacks the target.
std::unique_ptr<llvm::TargetMachine>
makeTarget(llvm::StringRef Triple = "x86_64-unknown-linux-gnu",
           llvm::CodeGenOptLevel Level = llvm::CodeGenOptLevel::Default);

std::unique_ptr<llvm::Module> parse(llvm::StringRef IR, llvm::LLVMContext &Ctx);

/// Two functions that spill.
std::string getSpillingIR();

/// The assembly, or "error: " and the message.
std::string emit(Pipeline &P, llvm::StringRef IR);
std::string compile(const Options &Opts, const Extension &Extend = nullptr,
                    llvm::StringRef IR = getSpillingIR());

/// Runs each test under the legacy manager, and under the new one.
struct BothManagers : testing::TestWithParam<bool> {
  static Options getOptions() {
    Options Opts;
    Opts.Pipeline.NewPM = GetParam();
    return Opts;
  }
};

#define PASSPORT_UNDER_BOTH(SUITE)                                             \
  INSTANTIATE_TEST_SUITE_P(Under, SUITE, testing::Bool(),                      \
                           [](const testing::TestParamInfo<bool> &Info) {      \
                             return Info.param ? "New" : "Legacy";             \
                           })

} // namespace passport::test

#endif // PASSPORT_UNITTESTS_HARNESS_H
