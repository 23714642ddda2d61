#ifndef PASSPORT_TUNING_TUNINGPARSER_H
#define PASSPORT_TUNING_TUNINGPARSER_H

#include "passport/Tuning.h"
#include "llvm/ADT/StringSet.h"

namespace passport {

constexpr uint64_t MaxTuningFileSize = 256 << 20;

/// Reads a tuning file a piece at a time. Each format only adds to the last, so
/// one grammar reads them all.
class TuningParser {
public:
  /// Given \p Stems, it passes over the functions that have none of them, and
  /// the policies that only those use.
  explicit TuningParser(const llvm::StringSet<> *Stems = nullptr)
      : Stems(Stems) {}

  /// \p Text must end where a line does.
  llvm::Error addLines(llvm::StringRef Text);
  bool hasHeader() const { return HasHeader; }
  llvm::Expected<Tuning> finish() &&;

private:
  bool isPassedOver(llvm::StringRef Line) const;
  llvm::Error addLine(llvm::StringRef Line);
  llvm::Error addHeader(llvm::ArrayRef<llvm::StringRef> Words);
  llvm::Error addFunction(llvm::ArrayRef<llvm::StringRef> Words);
  llvm::Error addShard(llvm::StringRef Part);

  const llvm::StringSet<> *Stems;
  Tuning Result;
  bool HasHeader = false;
  size_t LineNumber = 0;
  /// By label, each policy's line and the number of that line.
  std::multimap<std::string, std::pair<std::string, size_t>> PolicyLines;
};

} // namespace passport

#endif // PASSPORT_TUNING_TUNINGPARSER_H
