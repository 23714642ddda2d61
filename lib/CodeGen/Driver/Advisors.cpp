// Turns options into providers.

#include "Compat/Allocator.h"
#include "Model/TFLite/Policy.h"
#include "RegAlloc/AdviceCount.h"
#include "RegAlloc/MLGO/Reward.h"
#include "RegAlloc/ScoreFile.h"
#include "Support/Diagnostics.h"
#include "Support/OutputFile.h"
#include "Tuning/Replay.h"
#include "Tuning/Trial.h"
#include "Tuning/TrialRunner.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Target/TargetMachine.h"

using namespace llvm;
using namespace passport;

using Choice = Advisors::Choice;

namespace {

/// One of the two kinds of advice.
struct Lever {
  StringLiteral Name, ModeFlag, ModelFlag, LogFlag, ChannelFlag;
  std::optional<Network> Model::*Net;
  TensorFormat (*GetFormat)();
};

} // namespace

constexpr Lever EvictionLever = {"eviction",
                                 "-regalloc-enable-advisor",
                                 "-regalloc-model",
                                 "-regalloc-training-log",
                                 "-regalloc-evict-interactive-channel-base",
                                 &Model::Eviction,
                                 TensorFormat::forEviction};
constexpr Lever PriorityLever = {"priority",
                                 "-regalloc-enable-priority-advisor",
                                 "-regalloc-priority-model",
                                 "-regalloc-priority-training-log",
                                 "-regalloc-priority-interactive-channel-base",
                                 &Model::Priority,
                                 TensorFormat::forPriority};

static bool isLearned(AdvisorMode Mode) {
  return Mode == AdvisorMode::Release || Mode == AdvisorMode::Development;
}

static Error needsMode(const Lever &L, StringRef Flag) {
  return createStringError(Flag + " has no effect without " + L.ModeFlag +
                           "=release or =development");
}

static Expected<std::shared_ptr<const Model>> readModel(const Lever &L,
                                                        StringRef Path) {
  if (sys::fs::is_directory(Path)) {
    Expected<tflite::Policy> P = tflite::Policy::load(Path, L.GetFormat());
    if (!P)
      return P.takeError();
    return std::make_shared<tflite::Policy>(std::move(*P));
  }
  Expected<Model> M =
      Path.empty() ? Model::parse(Model::getEmbeddedFile()) : Model::load(Path);
  if (!M)
    return M.takeError();
  // The costs of callee-saved registers go with eviction.
  if (!((*M).*L.Net) &&
      (&L != &EvictionLever || *max_element(M->CalleeSavedCosts) == 0))
    return createStringError("it has no " + L.Name + " network");
  return std::make_shared<Model>(std::move(*M));
}

static Error loadModel(const Lever &L, Choice &C) {
  if (Error E = readModel(L, C.ModelPath).moveInto(C.Policy))
    return createStringError(L.ModelFlag + ": cannot load " +
                             quote(C.ModelPath) + ": " +
                             toString(std::move(E)));
  return Error::success();
}

/// Null unless a TFLite policy is to decide.
static std::shared_ptr<const tflite::Policy> getPolicy(const Choice &C) {
  return {C.Policy, dyn_cast_if_present<tflite::Policy>(C.Policy.get())};
}

static TensorFormat getLogFormat(const Lever &L, const Choice &C) {
  TensorFormat Format = L.GetFormat();
  if (auto Policy = getPolicy(C))
    Format.Extras = Policy->ExtraSpecs;
  return Format;
}

static Error checkChannel(const Lever &L, const Choice &C) {
  if (!isLearned(C.Mode))
    return needsMode(L, L.ChannelFlag);
  if (!C.ModelPath.empty())
    return createStringError(L.ChannelFlag + " and " + L.ModelFlag +
                             " cannot both decide");
  for (const std::string &End : {C.Channel + ".in", C.Channel + ".out"})
    if (!sys::fs::exists(End))
      return createStringError(L.ChannelFlag + ": " + quote(End) +
                               " does not exist; make it with mkfifo");
  return Error::success();
}

/// \p Follows is what applies where the options name no mode.
static Expected<Choice> resolve(const Lever &L, const AdvisorOptions &Given,
                                const Choice &Follows) {
  Choice C{Given.Mode.value_or(Follows.Mode), nullptr, Given.Model, Given.Log,
           Given.Channel};
  if (!C.ModelPath.empty() && !isLearned(C.Mode))
    return needsMode(L, L.ModelFlag);
  if (!C.Log.empty() && C.Mode != AdvisorMode::Development)
    return createStringError(L.LogFlag + " has no effect without " +
                             L.ModeFlag + "=development");

  if (!C.Channel.empty()) {
    if (Error E = checkChannel(L, C))
      return E;
  } else if (C.ModelPath.empty() && !Given.Mode) {
    // A TFLite policy gives one kind of advice.
    if (!isa_and_present<tflite::Policy>(Follows.Policy.get())) {
      C.Policy = Follows.Policy;
      C.ModelPath = Follows.ModelPath;
    }
  } else if (!C.ModelPath.empty() || C.Mode == AdvisorMode::Release) {
    if (Follows.Policy && Follows.ModelPath == C.ModelPath &&
        (*Follows.Policy).*L.Net)
      C.Policy = Follows.Policy;
    else if (Error E = loadModel(L, C))
      return E;
  }
  return C;
}

static Error needsWork(const Lever &L) {
  return createStringError(L.ModeFlag + "=development needs " + L.LogFlag +
                           " or " + L.ModelFlag);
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
    return needsWork(EvictionLever);
  if (Opts.Priority.Mode == AdvisorMode::Development && !hasWork(Opts.Priority))
    return needsWork(PriorityLever);
  return Error::success();
}

static Error startOutputs(const Options &Opts, const Choice &Eviction,
                          const Choice &Priority) {
  for (auto [L, C] :
       {std::pair(&EvictionLever, &Eviction), {&PriorityLever, &Priority}})
    if (!C->Log.empty())
      if (Error E = TrainingLog::start(C->Log, getLogFormat(*L, *C)))
        return E;
  for (const std::string &Path : {Opts.ScoreFile, Opts.Trials.File})
    if (Error E = Path.empty() ? Error::success() : startOutput(Path, ""))
      return E;
  return Error::success();
}

Expected<Advisors> Advisors::create(const Options &Opts) {
  Advisors A;
  A.ScoreFile = Opts.ScoreFile;
  A.Trials = Opts.Trials;
  if (!Opts.TuningFile.empty())
    if (Error E = TuningSource::open(Opts.TuningFile).moveInto(A.Tuned))
      return E;
  if (Error E = resolve(EvictionLever, Opts.Eviction, {}).moveInto(A.Eviction))
    return E;
  if (Error E = resolve(PriorityLever, Opts.Priority, A.Eviction)
                    .moveInto(A.Priority))
    return E;
  if (Error E = checkModes(Opts))
    return E;
  if (Error E = compat::checkRegAllocScore())
    return E;
  if (Error E = compat::createMLPriorityProvider(nullptr).takeError())
    return E;
  if (Error E = startOutputs(Opts, A.Eviction, A.Priority))
    return E;
  return A;
}

/// Null unless a model of this kind is to decide.
static std::shared_ptr<const Model> getModel(Model::Kind Kind, const Choice &C,
                                             const Registry &R) {
  if (!C.Policy || C.Policy->Is != Kind || getPolicy(C))
    return nullptr;
  const Triple &Target = R.getTargetMachine().getTargetTriple();
  if (C.Policy->supports(Target))
    return C.Policy;
  // The embedded model's policy for other targets is the heuristic.
  if (!C.ModelPath.empty())
    R.fail(createStringError("the model " + quote(C.ModelPath) + " is for " +
                             join(C.Policy->Targets, ", ") + ", not for " +
                             Target.getArchName()));
  return nullptr;
}

static std::shared_ptr<const Network>
getMLGONetwork(const Lever &L, const Choice &C, const Registry &R) {
  std::shared_ptr<const Model> M = getModel(Model::Kind::MLGO, C, R);
  if (!M)
    return nullptr;
  const std::optional<Network> &Net = (*M).*L.Net;
  return {M, Net ? &*Net : nullptr};
}

/// Has \p Provider counted, if that is asked for. Eviction's count stands for
/// both kinds of advice.
static void count(std::unique_ptr<EvictionProvider> &Provider, bool IsOutside,
                  const Registry &R, Module &M) {
  if (R.hasProvider<AdviceCount>())
    Provider = std::make_unique<CountingProvider>(
        M.getContext(), std::move(Provider), IsOutside,
        R.hasProvider<PolicySelector>() ? R.getProvider<PolicySelector>(M)
                                        : nullptr,
        *R.getProvider<AdviceCount>(M));
}
static void count(std::unique_ptr<PriorityProvider> &, bool, const Registry &,
                  Module &) {}

/// Adds the provider that decides, under tuning and a log if there are any. \p
/// MakeLocal makes it, unless there is a channel, a TFLite policy or a model of
/// the MLGO kind.
template <typename BaseT, typename DevelopmentT, auto MakeChannel,
          auto MakePolicy, auto MakeMLGO, typename FactoryT>
static void addAdvice(Registry &R, const Lever &L, const Choice &C,
                      bool IsWanted, const FactoryT &MakeLocal) {
  using Made = Expected<std::unique_ptr<BaseT>>;
  ErrorHandler OnError = [&R](Error E) { R.fail(std::move(E)); };
  std::shared_ptr<const Network> Net = getMLGONetwork(L, C, R);
  std::shared_ptr<const tflite::Policy> Policy = getPolicy(C);
  DecisionSlot ForLog =
      C.Log.empty() ? nullptr : std::make_shared<DecisionSlot::element_type>();
  bool IsOutside = Net || Policy || !C.Channel.empty();
  auto MakeUntuned = [MakeLocal, OnError, Base = C.Channel, Net, Policy,
                      ForLog](Module &M) -> Made {
    if (Policy)
      return MakePolicy(M.getContext(), Policy, ForLog, OnError);
    if (Net)
      return MakeMLGO(M.getContext(), Net, OnError);
    if (Base.empty())
      return MakeLocal(M);
    return MakeChannel(M.getContext(), Base, OnError);
  };
  auto MakeDecider = [&R, MakeUntuned, IsOutside, OnError](Module &M) -> Made {
    Made Untuned = MakeUntuned(M);
    if (Untuned)
      count(*Untuned, IsOutside, R, M);
    if (!Untuned || !R.hasProvider<Replay>())
      return Untuned;
    return createReplayProvider(M.getContext(), *R.getProvider<Replay>(M),
                                std::move(*Untuned), OnError);
  };
  if (!C.Log.empty())
    R.addProvider<BaseT>(
        [MakeDecider, Log = C.Log, Format = getLogFormat(L, C),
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
  bool WantsReward = !Eviction.Log.empty() || !Priority.Log.empty() ||
                     R.hasProvider<EvictionProvider>() ||
                     R.hasProvider<PriorityProvider>();
  auto Evicts = getModel(Model::Kind::Residual, Eviction, R);
  auto Orders = getModel(Model::Kind::Residual, Priority, R);
  ErrorHandler OnError = [&R](Error E) { R.fail(std::move(E)); };
  if (Tuned && Trials.File.empty())
    R.addProvider<Replay>([File = Tuned, OnError](Module &M) {
      return std::make_unique<Replay>(File, M, OnError);
    });
  if (!Trials.File.empty())
    addTrials(R, Trials, Evicts, Tuned);
  else if (Evicts && !R.hasProvider<PolicySelector>())
    R.addProvider<PolicySelector>([Evicts](Module &) {
      return std::make_unique<PolicySelector>(Evicts);
    });
  bool Selects = R.hasProvider<PolicySelector>();
  bool Follows = Selects && Orders == Evicts && Priority.Mode == Eviction.Mode;

  addAdvice<EvictionProvider, DevelopmentEvictionProvider,
            createEvictionChannel, createPolicyEviction, createMLGOEviction>(
      R, EvictionLever, Eviction, Selects,
      [&R, Selects, OnError](Module &M) -> std::unique_ptr<EvictionProvider> {
        if (Selects)
          return std::make_unique<ReleaseEvictionProvider>(
              M.getContext(), *R.getProvider<PolicySelector>(M), OnError);
        return std::make_unique<DefaultEvictionProvider>(M.getContext());
      });
  addAdvice<PriorityProvider, DevelopmentPriorityProvider,
            createPriorityChannel, createPolicyPriority, createMLGOPriority>(
      R, PriorityLever, Priority, Follows,
      [&R, Follows, Orders, OnError,
       Mode = Priority.Mode](Module &M) -> std::unique_ptr<PriorityProvider> {
        if (Follows)
          return std::make_unique<ReleasePriorityProvider>(
              *R.getProvider<PolicySelector>(M), OnError);
        if (Orders)
          return std::make_unique<ReleasePriorityProvider>(Orders, OnError);
        if (Mode == AdvisorMode::Dummy)
          return std::make_unique<
              DefaultPriorityProvider<DummyPriorityAdvisor>>();
        return std::make_unique<DefaultPriorityProvider<>>();
      });
  if (WantsReward)
    addRewardPass(R);
  if (!ScoreFile.empty())
    addScoreReport(R, ScoreFile);
}

Error Advisors::checkPipeline(ArrayRef<std::string> Passes,
                              CodeGenOptLevel Level) const {
  auto Has = [&](StringRef Name) { return is_contained(Passes, Name); };
  // -O0 is asked for no effort, and so for no advice.
  if ((Tuned || isLearned(Eviction.Mode) || isLearned(Priority.Mode)) &&
      !Has("greedy") && Level != CodeGenOptLevel::None &&
      (Has("regallocfast") || Has("regallocbasic") ||
       Has("PBQP Register Allocator")))
    return createStringError("only the greedy allocator takes advice, and this "
                             "pipeline has another");
  if (!Trials.File.empty() && Has("greedy") && !Has(TrialEndPass))
    return createStringError(
        "policies cannot be tried in a pipeline that stops before the final "
        "score is taken; leave out -stop-before, -stop-after and -run-pass");
  if (!ScoreFile.empty() && !Has(ScoreReportPass))
    return createStringError(
        "-passport-score: this pipeline does not reach the "
        "point where the final score is taken");
  return Error::success();
}
