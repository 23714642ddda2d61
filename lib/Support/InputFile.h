#ifndef PASSPORT_SUPPORT_INPUTFILE_H
#define PASSPORT_SUPPORT_INPUTFILE_H

#include "llvm/Support/Error.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"

namespace passport {

/// Refuses what might never end or not fit. The error does not name the file.
inline llvm::Error checkInput(llvm::StringRef Path, uint64_t MaxSize) {
  llvm::sys::fs::file_status Status;
  if (std::error_code EC = llvm::sys::fs::status(Path, Status))
    return llvm::errorCodeToError(EC);
  if (!llvm::sys::fs::is_regular_file(Status))
    return llvm::createStringError("it is not a regular file");
  if (Status.getSize() > MaxSize)
    return llvm::createStringError("it is over the limit of " +
                                   llvm::Twine(MaxSize >> 20) + " MiB");
  return llvm::Error::success();
}

inline llvm::Expected<std::unique_ptr<llvm::MemoryBuffer>>
readInput(llvm::StringRef Path, uint64_t MaxSize) {
  if (llvm::Error E = checkInput(Path, MaxSize))
    return E;
  return llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(Path));
}

} // namespace passport

#endif // PASSPORT_SUPPORT_INPUTFILE_H
