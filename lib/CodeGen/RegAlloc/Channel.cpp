// MLGO's interactive mode: each decision goes to another process through
// BASE.out, in the log's format, and its advice comes back through BASE.in.
// LLVM's own runner hangs on a closed channel, and crashes on bad advice.

#include "Compat/Allocator.h"
#include "RegAlloc/Providers.h"
#include "Support/Diagnostics.h"
#include "llvm/CodeGen/LiveInterval.h"
#include "llvm/CodeGen/MachineRegisterInfo.h"
#include "llvm/CodeGen/RegisterClassInfo.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include <csignal>

using namespace llvm;
using namespace passport;

namespace {

/// After a failure it asks nothing more, and gives advice that is only legal.
class Channel final : public TensorRunner {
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

  void fail(const Twine &Reason) {
    if (!std::exchange(Failed, true))
      OnError(createStringError("the channel " + quote(Base) + ": " + Reason));
  }
  bool hasFailed() const { return Failed; }

protected:
  void *evaluateUntyped() override;

private:
  void send();
  template <typename T> T receive();

  std::string Base, Function, Pending;
  ErrorHandler OnError;
  bool Failed = false;
  Logger Writer;
  bool IsEviction;
  std::unique_ptr<raw_fd_ostream> Requests;
  int Replies = -1;
  int64_t Column = 0;
  float Priority = 0;
};

} // namespace

Channel::Channel(LLVMContext &Ctx, const TensorFormat &Format, StringRef Base,
                 ErrorHandler OnError)
    : TensorRunner(Ctx, Format.Inputs), Base(Base), OnError(std::move(OnError)),
      Writer(std::make_unique<raw_string_ostream>(Pending), Format.Inputs,
             Format.Decision, /*IncludeReward=*/false, Format.Decision),
      IsEviction(Format.Decision.isElementType<int64_t>()) {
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
  if (IsEviction) {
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

namespace {

class ChannelEvictionAdvisor final : public HeuristicEvictionAdvisor {
public:
  ChannelEvictionAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                         EvictionAdvisorPtr Asker, Channel &Link)
      : HeuristicEvictionAdvisor(MF, RA), Asker(std::move(Asker)), Link(Link) {}

  MCRegister
  tryFindEvictionCandidate(const LiveInterval &Range,
                           const AllocationOrder &Order, uint8_t CostLimit,
                           const SmallVirtRegSet &Fixed) const override {
    const TargetRegisterClass *Class = MRI->getRegClass(Range.reg());
    if (size_t Size = RegClassInfo.getOrder(Class).size(); Size > EvictNothing)
      Link.fail(describeCrowding(MF, *Class, Size));
    // The compilation has failed, and the heuristic only sees it out.
    if (Link.hasFailed())
      return HeuristicEvictionAdvisor::tryFindEvictionCandidate(
          Range, Order, CostLimit, Fixed);
    return Asker->tryFindEvictionCandidate(Range, Order, CostLimit, Fixed);
  }

private:
  EvictionAdvisorPtr Asker;
  Channel &Link;
};

class ChannelEvictionProvider final : public EvictionProvider {
public:
  ChannelEvictionProvider(LLVMContext &Ctx,
                          std::unique_ptr<EvictionProvider> Asker,
                          Channel &Link)
      : EvictionProvider(AdvisorMode::Release, Ctx), Asker(std::move(Asker)),
        Link(Link) {}

  EvictionAdvisorPtr getAdvisor(const MachineFunction &MF, const RAGreedy &RA,
                                MachineBlockFrequencyInfo *Frequencies,
                                MachineLoopInfo *Loops) override {
    return std::make_unique<ChannelEvictionAdvisor>(
        MF, RA, Asker->getAdvisor(MF, RA, Frequencies, Loops), Link);
  }

private:
  std::unique_ptr<EvictionProvider> Asker;
  Channel &Link;
};

} // namespace

Expected<std::unique_ptr<EvictionProvider>>
passport::createEvictionChannel(LLVMContext &Ctx, StringRef Base,
                                const ErrorHandler &OnError) {
  TensorFormat Format = TensorFormat::forEviction();
  auto Runner = std::make_unique<Channel>(Ctx, Format, Base, OnError);
  Channel &Link = *Runner;
  auto Asker =
      compat::createMLEvictionProvider(Ctx, Format.Inputs, std::move(Runner));
  if (!Asker)
    return Asker.takeError();
  return std::make_unique<ChannelEvictionProvider>(Ctx, std::move(*Asker),
                                                   Link);
}

Expected<std::unique_ptr<PriorityProvider>>
passport::createPriorityChannel(LLVMContext &Ctx, StringRef Base,
                                const ErrorHandler &OnError) {
  return compat::createMLPriorityProvider(std::make_unique<Channel>(
      Ctx, TensorFormat::forPriority(), Base, OnError));
}
