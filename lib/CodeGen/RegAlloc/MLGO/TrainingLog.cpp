#include "RegAlloc/MLGO/TrainingLog.h"
#include "RegAlloc/MLGO/ResidualTensors.h"
#include "Support/Diagnostics.h"
#include "Support/JSON.h"
#include "llvm/IR/Module.h"

using namespace llvm;
using namespace passport;

static std::vector<TensorSpec> withDecision(const TensorFormat &Format) {
  std::vector<TensorSpec> All = Format.Inputs;
  append_range(All, Format.Extras);
  if (Format.HasResidual)
    append_range(All, ResidualTensors::listSpecs(Format));
  All.push_back(Format.Decision);
  return All;
}

/// It writes the header at once.
static Logger makeWriter(std::string &Bytes, const TensorFormat &Format) {
  return {std::make_unique<raw_string_ostream>(Bytes), withDecision(Format),
          TensorSpec::createSpec<float>("reward", {1}), /*IncludeReward=*/true};
}

TrainingLog::TrainingLog(StringRef Path, const TensorFormat &Format)
    : Writer(makeWriter(Bytes, Format)), File(Path, std::exchange(Bytes, {})) {}

Error TrainingLog::start(StringRef Path, const TensorFormat &Format) {
  std::string Header;
  makeWriter(Header, Format);
  return startOutput(Path, Header);
}

void TrainingLog::beginFunction(const Function &F) {
  if (std::exchange(Current, &F) == &F)
    return;
  checkRewarded();
  // Readers group decisions by context, so a module's functions each need their
  // own.
  std::string Base = F.hasName() ? toJSONText(F.getName()) : "__unnamed";
  std::string Name = Base;
  for (size_t N = Contexts.size();
       Contexts.contains(Name) ||
       (Name != F.getName() && F.getParent()->getFunction(Name));
       ++N)
    Name = Base + "." + std::to_string(N);
  Contexts.insert(Name);
  Writer.switchContext(Name);
}

void TrainingLog::addDecision(TensorRunner &Tensors, StringRef Extras,
                              const void *Decision) {
  // To MLGO this is zero. Its sign tells a reader that the function goes on.
  if (std::exchange(AwaitsReward, true))
    Writer.logReward<float>(-0.0F);
  Writer.startObservation();
  Tensors.writeInputs(Writer);
  Bytes += Extras;
  Bytes.append(static_cast<const char *>(Decision),
               Tensors.getFormat().Decision.getTotalTensorBufferSize());
  Writer.endObservation();
}

void TrainingLog::endFunction(function_ref<float()> GetReward) {
  if (std::exchange(AwaitsReward, false))
    Writer.logReward<float>(GetReward());
  flush();
}

void TrainingLog::flush() {
  if (Failure.empty() && !Bytes.empty())
    File.append(Bytes);
  Bytes.clear();
}

void TrainingLog::checkRewarded() {
  if (std::exchange(AwaitsReward, false))
    fail("function " + quote(Writer.currentContext()) +
         " has no reward, as the pipeline stops before allocation ends");
}

void TrainingLog::fail(const Twine &Reason) {
  if (Failure.empty())
    Failure = Reason.str();
}

Error TrainingLog::finish() {
  checkRewarded();
  flush();
  if (!Failure.empty())
    return createStringError("cannot log to " + quote(File.getPath()) + ": " +
                             Failure);
  return File.finish();
}
