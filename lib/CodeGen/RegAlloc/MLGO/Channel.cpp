// MLGO's interactive mode: each decision goes to another process through
// BASE.out, in the log's format, and its advice comes back through BASE.in.
// LLVM's own runner hangs on a closed channel, and crashes on bad advice.

#include "Compat/Allocator.h"
#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "RegAlloc/Providers.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/LiveInterval.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>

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
    if (Replies != -1)
      (void)sys::fs::closeFile(Replies);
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
  std::unique_ptr<raw_fd_ostream> Requests;
  int Replies = -1;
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
    Requests = std::make_unique<raw_fd_ostream>(this->Base + ".out", EC);
  if (EC)
    fail(EC.message());
  send();
}

void Channel::send() {
  std::string Bytes = std::exchange(Pending, {});
  if (Failed)
    return;
  // Hosts answer SIGPIPE by leaving without a word.
  sigset_t Pipe, Before;
  sigemptyset(&Pipe);
  sigaddset(&Pipe, SIGPIPE);
  pthread_sigmask(SIG_BLOCK, &Pipe, &Before);
  *Requests << Bytes;
  Requests->flush();
  if (std::error_code EC = Requests->error()) {
    Requests->clear_error();
    fail(EC.message());
    const timespec Now = {};
    sigtimedwait(&Pipe, nullptr, &Now);
  }
  pthread_sigmask(SIG_SETMASK, &Before, nullptr);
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

Expected<std::unique_ptr<EvictionProvider>>
passport::createEvictionChannel(LLVMContext &Ctx, StringRef Base,
                                const ErrorHandler &OnError) {
  return createRunnerProvider(
      Ctx,
      std::make_unique<Channel>(Ctx, TensorFormat::forEviction(), Base,
                                OnError),
      OnError);
}

Expected<std::unique_ptr<PriorityProvider>>
passport::createPriorityChannel(LLVMContext &Ctx, StringRef Base,
                                const ErrorHandler &OnError) {
  return compat::createMLPriorityProvider(std::make_unique<Channel>(
      Ctx, TensorFormat::forPriority(), Base, OnError));
}
