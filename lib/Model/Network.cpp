// Inference. It is exact IEEE arithmetic in a fixed order, and calls nothing
// that could round differently on another machine.

#include "passport/Model.h"
#include "llvm/ADT/bit.h"
#include <cmath>

using namespace llvm;
using namespace passport;

using Activations = SmallVector<float, 32>;

static float applyRow(const Network::Layer &L, size_t Row, ArrayRef<float> In) {
  const float *Weight = L.Weights.data() + (Row * In.size());
  float Sum = L.Bias[Row];
  for (float X : In)
    Sum += *Weight++ * X;
  return Sum;
}

/// The inputs of the last layer, which may be held in \p Storage.
static ArrayRef<float> applyHidden(const Network &Net, ArrayRef<float> In,
                                   Activations &Storage) {
  for (const Network::Layer &L : ArrayRef(Net.Layers).drop_back()) {
    Activations Out;
    for (size_t Row = 0; Row != L.Bias.size(); ++Row)
      Out.push_back(std::max(applyRow(L, Row, In), 0.0F));
    Storage = std::move(Out);
    In = Storage;
  }
  return In;
}

float Network::evaluate(ArrayRef<float> Values, unsigned Output) const {
  Activations Storage;
  return applyRow(Layers.back(), Output, applyHidden(*this, Values, Storage));
}

float Network::getFactor(ArrayRef<float> Values, unsigned Output) const {
  float Y = evaluate(Values, Output);
  Y = std::isnan(Y) ? 0 : std::clamp(Y, -4.0F, 4.0F);
  // A float's bits are a logarithm that is linear between powers of two.
  return bit_cast<float>(bit_cast<int32_t>(1.0F) + int32_t(Y * 0x1p23F));
}

unsigned Network::findGreatest(ArrayRef<float> Values) const {
  Activations Storage;
  ArrayRef<float> In = applyHidden(*this, Values, Storage);
  unsigned Leader = 0;
  float Lead = -HUGE_VALF;
  for (unsigned Row = 0; Row != Layers.back().Bias.size(); ++Row)
    if (float Y = applyRow(Layers.back(), Row, In); Y > Lead) {
      Leader = Row;
      Lead = Y;
    }
  return Leader;
}

bool Network::isZero(unsigned Output) const {
  const Layer &Last = Layers.back();
  size_t Width = Last.Weights.size() / Last.Bias.size();
  return Last.Bias[Output] == 0 &&
         all_of(ArrayRef(Last.Weights).slice(Output * Width, Width),
                [](float Weight) { return Weight == 0; });
}

size_t Network::countWeights() const {
  size_t Count = 0;
  for (const Layer &L : Layers)
    Count += L.Weights.size() + L.Bias.size();
  return Count;
}
