// Turns options into providers.

#include "Compat/Allocator.h"
#include "Driver/Advice/Advice.h"
#include "Model/TFLite/Policy.h"
#include "RegAlloc/MLGO/RunnerAdvisor.h"
#include "RegAlloc/ScoreFile.h"
#include "Support/BuildRecord.h"
#include "Support/Diagnostics.h"
#include "Support/OptionTable.h"
#include "Support/OutputFile.h"
#include "Tuning/ReleaseSelector.h"
#include "Tuning/Replay.h"
#include "Tuning/Search.h"
#include "Tuning/Steering.h"
#include "Tuning/Trial.h"
#include "llvm/CodeGen/TargetPassConfig.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

namespace {

/// One of the two kinds of advice.
struct AdviceKind {
  StringLiteral Name, ModeFlag, ModelFlag, LogFlag, ChannelFlag;
  std::optional<Network> Model::*Net;
  TensorFormat (*GetFormat)();
};

/// What decides: LLVM's heuristic, a model file, or a TFLite policy.
using Decider = std::variant<std::monostate, std::shared_ptr<const Model>,
                             std::shared_ptr<const tflite::Policy>>;

/// What the options ask of one kind of advice.
struct Choice {
  AdvisorMode Mode = AdvisorMode::Default;
  Decider By;
  /// Empty for the embedded model.
  std::string ModelPath;
  std::string Log, Channel;
  bool LogsResidual = false;

  /// Null unless a T decides.
  template <typename T> std::shared_ptr<const T> get() const {
    auto *Held = std::get_if<std::shared_ptr<const T>>(&By);
    return Held ? *Held : nullptr;
  }
};

} // namespace

struct Advisors::State {
  Options Opts;
  Choice Eviction, Priority;
  std::shared_ptr<const TuningSource> Tuned;
};

constexpr AdviceKind ForEviction = {"eviction",
                                    "-regalloc-enable-advisor",
                                    "-regalloc-model",
                                    "-regalloc-training-log",
                                    "-regalloc-evict-interactive-channel-base",
                                    &Model::Eviction,
                                    TensorFormat::forEviction};
constexpr AdviceKind ForPriority = {
    "priority",
    "-regalloc-enable-priority-advisor",
    "-regalloc-priority-model",
    "-regalloc-priority-training-log",
    "-regalloc-priority-interactive-channel-base",
    &Model::Priority,
    TensorFormat::forPriority};

static bool isLearned(AdvisorMode Mode) {
  return Mode == AdvisorMode::Release || Mode == AdvisorMode::Development;
}

static Error needsMode(const AdviceKind &K, StringRef Flag) {
  return createStringError(Flag + " has no effect without " + K.ModeFlag +
                           "=release or =development");
}

static Expected<Decider> readModel(const AdviceKind &K, StringRef Path) {
  if (sys::fs::is_directory(Path)) {
    Expected<tflite::Policy> P = tflite::Policy::load(Path, K.GetFormat());
    if (!P)
      return P.takeError();
    return std::make_shared<const tflite::Policy>(std::move(*P));
  }
  Expected<Model> M =
      Path.empty() ? Model::parse(Model::getEmbeddedFile()) : Model::load(Path);
  if (!M)
    return M.takeError();
  // The costs of callee-saved registers go with eviction.
  if (!((*M).*K.Net) &&
      (&K != &ForEviction || *max_element(M->CalleeSavedCosts) == 0))
    return createStringError("it has no " + K.Name + " network");
  return std::make_shared<const Model>(std::move(*M));
}

static Error loadModel(const AdviceKind &K, Choice &C) {
  if (Error E = readModel(K, C.ModelPath).moveInto(C.By))
    return createStringError(K.ModelFlag + ": cannot load " +
                             quote(C.ModelPath) + ": " +
                             toString(std::move(E)));
  return Error::success();
}

static TensorFormat getLogFormat(const AdviceKind &K, const Choice &C) {
  TensorFormat Format = K.GetFormat();
  if (auto Policy = C.get<tflite::Policy>())
    Format.Extras = Policy->ExtraSpecs;
  Format.HasResidual = C.LogsResidual;
  return Format;
}

static Error checkChannel(const AdviceKind &K, const Choice &C) {
  if (!isLearned(C.Mode))
    return needsMode(K, K.ChannelFlag);
  if (!C.ModelPath.empty())
    return createStringError(K.ChannelFlag + " and " + K.ModelFlag +
                             " cannot both decide");
  for (const std::string &End : {C.Channel + ".in", C.Channel + ".out"})
    if (!sys::fs::exists(End))
      return createStringError(K.ChannelFlag + ": " + quote(End) +
                               " does not exist; make it with mkfifo");
  return Error::success();
}

/// \p Follows is what applies where the options name no mode.
static Expected<Choice> resolve(const AdviceKind &K,
                                const AdvisorOptions &Given,
                                const Choice &Follows) {
  Choice C{Given.Mode.value_or(Follows.Mode),
           {},
           Given.Model,
           Given.Log,
           Given.Channel};
  if (!C.ModelPath.empty() && !isLearned(C.Mode))
    return needsMode(K, K.ModelFlag);
  if (!C.Log.empty() && C.Mode != AdvisorMode::Development)
    return createStringError(K.LogFlag + " has no effect without " +
                             K.ModeFlag + "=development");

  if (!C.Channel.empty()) {
    if (Error E = checkChannel(K, C))
      return E;
  } else if (C.ModelPath.empty() && !Given.Mode) {
    // A TFLite policy gives one kind of advice.
    if (!Follows.get<tflite::Policy>()) {
      C.By = Follows.By;
      C.ModelPath = Follows.ModelPath;
    }
  } else if (!C.ModelPath.empty() || C.Mode == AdvisorMode::Release) {
    if (auto Shared = Follows.get<Model>();
        Shared && Follows.ModelPath == C.ModelPath && (*Shared).*K.Net)
      C.By = Shared;
    else if (Error E = loadModel(K, C))
      return E;
  }
  return C;
}

static Error needsWork(const AdviceKind &K) {
  return createStringError(K.ModeFlag + "=development needs " + K.LogFlag +
                           " or " + K.ModelFlag);
}

static bool hasWork(const AdvisorOptions &Given) {
  return !Given.Model.empty() || !Given.Log.empty() || !Given.Channel.empty();
}

static Error checkModes(const Options &Opts) {
  if (Opts.Eviction.Mode == AdvisorMode::Dummy)
    return createStringError("there is no dummy eviction advisor");
  if (Opts.Eviction.Mode == AdvisorMode::Development &&
      !hasWork(Opts.Eviction) &&
      (Opts.Priority.Mode || !hasWork(Opts.Priority)))
    return needsWork(ForEviction);
  if (Opts.Priority.Mode == AdvisorMode::Development && !hasWork(Opts.Priority))
    return needsWork(ForPriority);
  if (Opts.LogsResidual && (Opts.Eviction.Log + Opts.Priority.Log).empty())
    return createStringError("-passport-log-residual has no effect without " +
                             ForEviction.LogFlag + " or " +
                             ForPriority.LogFlag);
  return Error::success();
}

static Error startOutputs(const Options &Opts, const Choice &Eviction,
                          const Choice &Priority) {
  for (auto [K, C] :
       {std::pair(&ForEviction, &Eviction), {&ForPriority, &Priority}})
    if (!C->Log.empty())
      if (Error E = TrainingLog::start(C->Log, getLogFormat(*K, *C)))
        return E;
  for (const std::string &Path : {Opts.ScoreFile, Opts.Trials.File})
    if (Error E = Path.empty() ? Error::success() : startOutput(Path, ""))
      return E;
  return Error::success();
}

/// The search is a release advisor, in place of the embedded model.
static Error makeWayForSearch(Options &Opts) {
  const AdvisorOptions &Evict = Opts.Eviction, &Order = Opts.Priority;
  if (Evict.Mode.value_or(AdvisorMode::Release) != AdvisorMode::Release ||
      Order.Mode ||
      !(Evict.Model + Evict.Channel + Order.Model + Order.Channel +
        Opts.Trials.File)
           .empty())
    return createStringError("-passport-search chooses the advice itself, and "
                             "takes no other advisor, model or channel");
  Opts.Eviction.Mode = AdvisorMode::Release;
  return Error::success();
}

Expected<Advisors> Advisors::create(const Options &Given) {
  // A port does not rely on the layouts that are checked below.
  if (!findSetOption(Given, OptionInfo::Advises))
    return Advisors();
  State S{Given, {}, {}, nullptr};
  Options &Opts = S.Opts;
  if (Error E = Opts.Search ? makeWayForSearch(Opts) : Error::success())
    return E;
  if (!Opts.TuningFile.empty())
    if (Error E = TuningSource::open(Opts.TuningFile).moveInto(S.Tuned))
      return E;
  if (Error E = resolve(ForEviction, Opts.Eviction, {}).moveInto(S.Eviction))
    return E;
  if (Error E =
          resolve(ForPriority, Opts.Priority, S.Eviction).moveInto(S.Priority))
    return E;
  S.Eviction.LogsResidual = S.Priority.LogsResidual = Opts.LogsResidual;
  if (Error E = checkModes(Opts))
    return E;
  if (Error E = compat::checkRegAllocScore())
    return E;
  if (Error E = compat::createMLPriorityProvider(nullptr).takeError())
    return E;
  if (Error E = startOutputs(Opts, S.Eviction, S.Priority))
    return E;
  Advisors A;
  A.Impl = std::make_shared<State>(std::move(S));
  return A;
}

/// Null unless a model of this kind is to decide.
static std::shared_ptr<const Model> getModel(Model::Kind Kind, const Choice &C,
                                             const Registry &R) {
  std::shared_ptr<const Model> M = C.get<Model>();
  if (!M || M->Is != Kind)
    return nullptr;
  const Triple &Target = R.getTargetMachine().getTargetTriple();
  if (M->supports(Target))
    return M;
  // The embedded model's policy for other targets is the heuristic.
  if (!C.ModelPath.empty())
    R.fail(createStringError("the model " + quote(C.ModelPath) + " is for " +
                             join(M->Targets, ", ") + ", not for " +
                             Target.getArchName()));
  return nullptr;
}

static std::shared_ptr<const Network>
getMLGONetwork(const AdviceKind &K, const Choice &C, const Registry &R) {
  std::shared_ptr<const Model> M = getModel(Model::Kind::MLGO, C, R);
  if (!M)
    return nullptr;
  const std::optional<Network> &Net = (*M).*K.Net;
  return {M, Net ? &*Net : nullptr};
}

/// Has \p Inner count its functions for `passport build`. \p IsOutside if a
/// network or a process takes the heuristic's place.
static std::unique_ptr<EvictionProvider>
count(const std::shared_ptr<EvictionProvider> &Inner, bool IsOutside,
      const Registry &R, Module &M) {
  const PolicySelector *Selector = R.hasProvider<PolicySelector>()
                                       ? R.getProvider<PolicySelector>(M)
                                       : nullptr;
  const PulledLevers *Pulled =
      Selector ? R.getProvider<PulledLevers>(M) : nullptr;
  return makeProvider<EvictionProvider>(
      M.getContext(), [=, &Count = *R.getProvider<BuildRecord>(M), Last = ~0U](
                          const MachineFunction &MF, auto &...Args) mutable {
        EvictionAdvisorPtr Advisor = Inner->getAdvisor(MF, Args...);
        // A function may be allocated in several rounds.
        if (std::exchange(Last, MF.getFunctionNumber()) !=
            MF.getFunctionNumber()) {
          ++Count.Allocated;
          Count.Modelled +=
              IsOutside || (Selector && Selector->serves(MF.getFunction()));
          Count.Advised +=
              IsOutside || (Selector && (!Selector->getSelected().isStock() ||
                                         Pulled->Of.lookup(&MF.getFunction())));
        }
        return Advisor;
      });
}

/// Adds the provider that decides, under tuning and a log if there are any. \p
/// MakeLocal makes it, unless there is a channel, a TFLite policy or a model of
/// the MLGO kind.
template <typename BaseT, typename ReleaseT, typename DevelopmentT,
          typename FactoryT>
static void addAdvice(Registry &R, const AdviceKind &K, const Choice &C,
                      bool IsWanted, const FactoryT &MakeLocal) {
  using Made = Expected<std::unique_ptr<BaseT>>;
  ErrorHandler OnError = [&R](Error E) { R.fail(std::move(E)); };
  std::shared_ptr<const Network> Net = getMLGONetwork(K, C, R);
  std::shared_ptr<const tflite::Policy> Policy = C.get<tflite::Policy>();
  DecisionSlot ForLog =
      C.Log.empty() ? nullptr : std::make_shared<DecisionSlot::element_type>();
  bool IsOutside = Net || Policy || !C.Channel.empty();
  auto MakeOutside = [=, &K, Base = C.Channel](LLVMContext &Ctx) -> Made {
    Expected<Runner> Decider =
        Policy ? createPolicyRunner(Ctx, K.GetFormat(), Policy, ForLog, OnError)
        : Net  ? createModelRunner(Ctx, K.GetFormat(), Net)
               : createChannel(Ctx, K.GetFormat(), Base, OnError);
    if (!Decider)
      return Decider.takeError();
    return createRunnerProvider<BaseT>(Ctx, std::move(*Decider), OnError);
  };
  auto MakeDecider = [=, &R](Module &M) -> Made {
    Made Untuned = IsOutside ? MakeOutside(M.getContext()) : MakeLocal(M);
    // Eviction's count stands for both kinds of advice.
    if constexpr (std::is_same_v<BaseT, EvictionProvider>)
      if (Untuned && R.hasProvider<BuildRecord>())
        *Untuned = count(std::move(*Untuned), IsOutside, R, M);
    if (!Untuned || !R.hasProvider<Replay>())
      return Untuned;
    Replay &File = *R.getProvider<Replay>(M);
    std::unique_ptr<BaseT> Tuned =
        std::make_unique<ReleaseT>(M.getContext(), File, OnError);
    return makeProvider<BaseT>(
        M.getContext(),
        [&File, Tuned = std::move(Tuned), Others = std::move(*Untuned)](
            const MachineFunction &MF, auto &...Args) {
          return (File.covers(MF) ? Tuned : Others)->getAdvisor(MF, Args...);
        });
  };
  if (!C.Log.empty())
    R.addProvider<BaseT>(
        [MakeDecider, Log = C.Log, Format = getLogFormat(K, C),
         ForLog](Module &M) -> Expected<std::unique_ptr<DevelopmentT>> {
          Made Decider = MakeDecider(M);
          if (!Decider)
            return Decider.takeError();
          return DevelopmentT::create(M.getContext(), std::move(*Decider), Log,
                                      Format, ForLog);
        });
  else if (IsWanted || R.hasProvider<Replay>() ||
           C.Mode != AdvisorMode::Default || !R.hasProvider<BaseT>())
    R.addProvider<BaseT>(MakeDecider);
}

void Advisors::addTo(Registry &R) const {
  const auto &[Opts, Eviction, Priority, Tuned] = Impl ? *Impl : State();
  const TrialOptions &Trials = Opts.Trials;
  bool WantsReward = !Eviction.Log.empty() || !Priority.Log.empty() ||
                     R.hasProvider<EvictionProvider>() ||
                     R.hasProvider<PriorityProvider>();
  auto Evicts = getModel(Model::Kind::Residual, Eviction, R);
  auto Orders = getModel(Model::Kind::Residual, Priority, R);
  ErrorHandler OnError = [&R](Error E) { R.fail(std::move(E)); };
  if (Tuned && Trials.File.empty())
    R.addProvider<Replay>([&R, File = Tuned, OnError](Module &M) {
      return std::make_unique<Replay>(File, M,
                                      R.hasProvider<BuildRecord>()
                                          ? R.getProvider<BuildRecord>(M)
                                          : nullptr,
                                      OnError);
    });
  if (Opts.Search || Tuned || !Trials.File.empty())
    addRehearsal(R);
  if (Opts.Search)
    addSearch(R);
  else if (!Trials.File.empty())
    addTrials(R, Trials, Evicts, Tuned);
  else if (Eviction.get<Model>() && Eviction.ModelPath.empty() &&
           !R.hasProvider<PolicySelector>())
    addReleaseSelector(R, Evicts);
  if (Evicts && !R.hasProvider<PolicySelector>())
    R.addProvider<PolicySelector>([Evicts](Module &) {
      return std::make_unique<PolicySelector>(Evicts);
    });
  bool Selects = R.hasProvider<PolicySelector>();
  bool Follows = Selects && Orders == Evicts && Priority.Mode == Eviction.Mode;

  addAdvice<EvictionProvider, ReleaseEvictionProvider,
            DevelopmentEvictionProvider>(
      R, ForEviction, Eviction, Selects,
      [&R, Selects, OnError](Module &M) -> std::unique_ptr<EvictionProvider> {
        if (Selects)
          return std::make_unique<ReleaseEvictionProvider>(
              M.getContext(), *R.getProvider<PolicySelector>(M), OnError);
        return std::make_unique<DefaultEvictionProvider>(M.getContext());
      });
  addAdvice<PriorityProvider, ReleasePriorityProvider,
            DevelopmentPriorityProvider>(
      R, ForPriority, Priority, Follows,
      [&R, Follows, Orders, OnError,
       Mode = Priority.Mode](Module &M) -> std::unique_ptr<PriorityProvider> {
        if (Follows)
          return std::make_unique<ReleasePriorityProvider>(
              M.getContext(), *R.getProvider<PolicySelector>(M), OnError);
        if (Orders)
          return std::make_unique<ReleasePriorityProvider>(Orders, OnError);
        if (Mode == AdvisorMode::Dummy)
          return std::make_unique<
              DefaultPriorityProvider<DummyPriorityAdvisor>>();
        return std::make_unique<DefaultPriorityProvider<>>();
      });
  if (Error E = WantsReward && !Impl ? compat::checkRegAllocScore()
                                     : Error::success())
    R.fail(std::move(E));
  if (WantsReward)
    addRewardPass(R);
  if (!Opts.ScoreFile.empty())
    addScoreReport(R, Opts.ScoreFile);
}

Error Advisors::checkPipeline(ArrayRef<std::string> Passes,
                              CodeGenOptLevel Level) const {
  if (!Impl)
    return Error::success();
  const auto &[Opts, Eviction, Priority, Tuned] = *Impl;
  auto Has = [&](StringRef Name) { return is_contained(Passes, Name); };
  // -O0 is asked for no effort, and so for no advice.
  if ((Tuned || isLearned(Eviction.Mode) || isLearned(Priority.Mode)) &&
      !Has("greedy") && Level != CodeGenOptLevel::None &&
      (Has("regallocfast") || Has("regallocbasic") ||
       Has("PBQP Register Allocator")))
    return createStringError("only the greedy allocator takes advice, and this "
                             "pipeline has another");
  if (Opts.Search && Has("greedy") &&
      (TargetPassConfig::hasLimitedCodeGenPipeline() || !Has("finalize-isel")))
    return createStringError("-passport-search needs the whole pipeline; leave "
                             "out -start-*, -stop-* and -run-pass");
  if (!Opts.Trials.File.empty() && Has("greedy") && !Has(TrialEndPass))
    return createStringError(
        "policies cannot be tried in a pipeline that stops before the final "
        "score is taken; leave out -stop-before, -stop-after and -run-pass");
  if (!Opts.ScoreFile.empty() && !Has(ScoreReportPass))
    return createStringError(
        "-passport-score: this pipeline does not reach the "
        "point where the final score is taken");
  return Error::success();
}
