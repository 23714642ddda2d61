// One compilation's part of a log in MLGO's format; see docs/formats.md.

#ifndef PASSPORT_REGALLOC_MLGO_TRAININGLOG_H
#define PASSPORT_REGALLOC_MLGO_TRAININGLOG_H

#include "RegAlloc/MLGO/Tensors.h"
#include "Support/OutputFile.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Analysis/Utils/TrainingLogger.h"

namespace llvm {
class Function;
} // namespace llvm

namespace passport {

class TrainingLog {
public:
  /// Replaces the file with a log of no functions.
  static llvm::Error start(llvm::StringRef Path, const TensorFormat &Format);

  TrainingLog(llvm::StringRef Path, const TensorFormat &Format);
  TrainingLog(const TrainingLog &) = delete;
  TrainingLog &operator=(const TrainingLog &) = delete;

  /// Each round of allocation calls this; a function's rounds are one context.
  void beginFunction(const llvm::Function &F);
  /// Records \p Tensors with the bytes of the format's extra outputs, and of
  /// the decision.
  void addDecision(TensorRunner &Tensors, llvm::StringRef Extras,
                   const void *Decision);
  /// Gives the function's last decision, if it had any, its reward, and writes
  /// the function out.
  void endFunction(llvm::function_ref<float()> GetReward);

  /// Makes finish() fail. The first reason is kept.
  void fail(const llvm::Twine &Reason);
  llvm::Error finish();

private:
  void checkRewarded();
  void flush();

  /// What is not yet in the file.
  std::string Bytes;
  llvm::Logger Writer;
  OutputAppender File;
  const llvm::Function *Current = nullptr;
  llvm::StringSet<> Contexts;
  bool AwaitsReward = false;
  std::string Failure;
};

} // namespace passport

#endif // PASSPORT_REGALLOC_MLGO_TRAININGLOG_H
