// What a model is on disk: one safetensors file, or a folder that holds a
// TFLite policy.

#ifndef PASSPORT_MODEL_MODELFILES_H
#define PASSPORT_MODEL_MODELFILES_H

#include "passport/Model.h"
#include "llvm/Support/Error.h"
#include <vector>

namespace passport {

constexpr llvm::StringLiteral PolicyGraphName = "model.tflite";
constexpr llvm::StringLiteral PolicySpecName = "output_spec.json";

/// The files whose bytes decide what \p Path does: a policy's two if it is a
/// folder, or else itself.
std::vector<std::string> listModelFiles(llvm::StringRef Path);

/// Fails unless \p Folder has a policy's graph. The error does not name it.
llvm::Error checkPolicyFolder(llvm::StringRef Folder);

/// Names the usual ways in which a file comes not to be of a binary \p Format.
llvm::Error checkModelBytes(llvm::StringRef Bytes, llvm::StringRef Format);

/// The file of a residual model, which Model::parse reads back.
std::string serialise(const Model &M);

} // namespace passport

#endif // PASSPORT_MODEL_MODELFILES_H
