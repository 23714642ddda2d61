// MLGO's interactive mode: each decision goes to another process through
// BASE.out, in the log's format, and its advice comes back through BASE.in.
// LLVM's own runner hangs on a closed channel, and crashes on bad advice.

#include "Compat/Allocator.h"
#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "RegAlloc/Providers.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "Support/OutputFile.h"
#include "llvm/CodeGen/LiveInterval.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"

using namespace llvm;
using namespace passport;

namespace {

/// After a failure it asks nothing more, and gives advice that is only legal.
class Channel final : public DecidingRunner {
public:
  Channel(LLVMContext &Ctx, const TensorFormat &Format, StringRef Base,
          ErrorHandler OnError);
  Channel(const Channel &) = delete;
  Channel &operator=(const Channel &) = delete;
  ~Channel() override {
    for (int End : {Requests, Replies})
      if (End != -1)
        (void)sys::fs::closeFile(End);
  }

  void switchContext(StringRef Name) override {
    Function = Name;
    Writer.switchContext(toJSONText(Name));
    send();
  }

  bool accepts(const MachineFunction &MF, const LiveInterval &Range,
               size_t Registers) override {
    if (Registers > EvictNothing)
      fail(describeCrowding(MF, Range.reg(), Registers));
    // Once the compilation has failed, the heuristic only sees it out.
    return !Failed;
  }

  bool decidesEveryPriority() const override { return true; }

protected:
  void *evaluateUntyped() override;

private:
  void fail(const Twine &Reason) {
    if (!std::exchange(Failed, true))
      OnError(createStringError("the channel " + quote(Base) + ": " + Reason));
  }
  void send();
  template <typename T> T receive();

  std::string Base, Function, Pending;
  ErrorHandler OnError;
  bool Failed = false;
  Logger Writer;
  int Requests = -1, Replies = -1;
};

} // namespace

Channel::Channel(LLVMContext &Ctx, const TensorFormat &Format, StringRef Base,
                 ErrorHandler OnError)
    : DecidingRunner(Ctx, Format), Base(Base), OnError(std::move(OnError)),
      Writer(std::make_unique<raw_string_ostream>(Pending), Format.Inputs,
             Format.Decision, /*IncludeReward=*/false, Format.Decision) {
  // Opening a pipe waits for its other end, so the order is the protocol's.
  std::error_code EC = sys::fs::openFileForRead(Base + ".in", Replies);
  if (!EC)
    EC = sys::fs::openFileForWrite(Base + ".out", Requests);
  if (EC)
    fail(EC.message());
  send();
}

void Channel::send() {
  std::string Bytes = std::exchange(Pending, {});
  if (Failed)
    return;
  if (std::error_code EC = writeAll(Requests, Bytes))
    fail(EC.message());
}

template <typename T> T Channel::receive() {
  std::array<char, sizeof(T)> Bytes = {};
  for (MutableArrayRef<char> Rest = Bytes; !Rest.empty() && !Failed;) {
    Expected<size_t> Read = sys::fs::readNativeFile(Replies, Rest);
    if (!Read)
      fail(toString(Read.takeError()));
    else if (*Read == 0)
      fail("it was closed with no advice for function " + quote(Function));
    else
      Rest = Rest.drop_front(*Read);
  }
  return bit_cast<T>(Bytes);
}

void *Channel::evaluateUntyped() {
  Writer.startObservation();
  writeInputs(Writer);
  Writer.endObservation();
  send();
  auto Refuse = [&](auto Advice, StringRef Why) {
    fail(formatv("the advice {0} for function {1} is {2}", Advice,
                 quote(Function), Why));
  };
  if (getFormat().isEviction()) {
    Column = receive<int64_t>();
    if (!isLegal(Column))
      Refuse(std::exchange(Column, getLegalColumn()),
             "a masked column, or none");
    return &Column;
  }
  Priority = receive<float>();
  if (!(Priority >= 0 && Priority < 0x1p32F))
    Refuse(std::exchange(Priority, 0), "not a priority from 0 to below 2^32");
  return &Priority;
}

Runner passport::createChannel(LLVMContext &Ctx, const TensorFormat &Format,
                               StringRef Base, ErrorHandler OnError) {
  return std::make_unique<Channel>(Ctx, Format, Base, std::move(OnError));
}
