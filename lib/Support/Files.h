// Whole files, with errors of one line that start with the file's name.

#ifndef PASSPORT_SUPPORT_FILES_H
#define PASSPORT_SUPPORT_FILES_H

#include "llvm/Support/JSON.h"

namespace passport {

llvm::Error fileError(llvm::StringRef Path, const llvm::Twine &Why);
/// Success if \p EC is.
llvm::Error fileError(llvm::StringRef Path, std::error_code EC);
llvm::Error fileError(llvm::StringRef Path, llvm::Error E);

/// \p Path from the root, with no "." in it. A relative one starts at \p Base,
/// which itself starts at the current folder.
std::string makeAbsolute(llvm::StringRef Path, llvm::StringRef Base = "");

/// The one name of a file, with no "..", and no symbolic link. The file, and
/// the last of its folders, need not exist.
std::string resolvePath(const llvm::Twine &Path);

/// Fails unless \p Path is a regular file: reading a pipe may never end.
llvm::Error checkFile(llvm::StringRef Path);

llvm::Expected<std::string> readFile(llvm::StringRef Path);
llvm::StringRef dropByteOrderMark(llvm::StringRef Text);
/// The file, less any byte order mark.
llvm::Expected<std::string> readText(llvm::StringRef Path);
llvm::Expected<llvm::json::Value> readJSON(llvm::StringRef Path);

/// So that hours of work do not end in a file that cannot be written.
llvm::Error checkWritable(llvm::StringRef Path);

/// Replaces the file at once, or not at all.
llvm::Error writeFile(llvm::StringRef Path, llvm::StringRef Bytes);

} // namespace passport

#endif // PASSPORT_SUPPORT_FILES_H
