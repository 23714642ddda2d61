// Reads the safetensors container: a little-endian length, a JSON header of
// that length, and the tensors' bytes.

#ifndef PASSPORT_MODEL_SAFETENSORS_H
#define PASSPORT_MODEL_SAFETENSORS_H

#include "llvm/Support/Error.h"
#include <map>
#include <string>
#include <vector>

namespace passport {

struct Safetensors {
  static constexpr uint64_t MaxFileSize = 64 << 20;
  static constexpr uint64_t MaxHeaderSize = 1 << 20;

  /// Finite, rounded to 32 bits, and in row-major order.
  struct Tensor {
    std::vector<uint64_t> Shape;
    std::vector<float> Values;
  };

  std::map<std::string, std::string> Metadata;
  std::map<std::string, Tensor> Tensors;

  static llvm::Expected<Safetensors> parse(llvm::StringRef Bytes);
};

} // namespace passport

#endif // PASSPORT_MODEL_SAFETENSORS_H
