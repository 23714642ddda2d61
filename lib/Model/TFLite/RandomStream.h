#ifndef PASSPORT_MODEL_TFLITE_RANDOMSTREAM_H
#define PASSPORT_MODEL_TFLITE_RANDOMSTREAM_H

#include <array>
#include <cstdint>

namespace passport::tflite {

/// Philox 4x32-10, of Salmon and others (2011). TFLite samples with it, so an
/// operator that has a seed draws what it would draw there.
struct RandomStream {
  uint64_t Seed = 0, Seed2 = 0;
  /// How many blocks have been drawn or skipped.
  uint64_t Position = 0;

  bool hasSeed() const { return Seed || Seed2; }

  std::array<uint32_t, 4> next() {
    std::array<uint32_t, 4> Block = {uint32_t(Position),
                                     uint32_t(Position >> 32), uint32_t(Seed2),
                                     uint32_t(Seed2 >> 32)};
    ++Position;
    for (uint32_t Round = 0; Round != 10; ++Round) {
      uint64_t Low = uint64_t(0xD2511F53) * Block[0];
      uint64_t High = uint64_t(0xCD9E8D57) * Block[2];
      uint32_t LowKey = uint32_t(Seed) + (Round * 0x9E3779B9);
      uint32_t HighKey = uint32_t(Seed >> 32) + (Round * 0xBB67AE85);
      Block = {uint32_t(High >> 32) ^ Block[1] ^ LowKey, uint32_t(High),
               uint32_t(Low >> 32) ^ Block[3] ^ HighKey, uint32_t(Low)};
    }
    return Block;
  }
};

} // namespace passport::tflite

#endif // PASSPORT_MODEL_TFLITE_RANDOMSTREAM_H
