#include "Diff/Divergence.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;
using namespace passport::tool;

/// The positions at which the code is new.
static std::vector<size_t> findChanges(const History &H) {
  std::vector<size_t> Changes;
  for (size_t I = 0; I != H.Prints.size(); ++I)
    if (I == 0 || H.Prints[I] != H.Prints[I - 1])
      Changes.push_back(I);
  return Changes;
}

/// Where \p To has the same instance of the pass that \p From has at \p At.
static std::optional<size_t> findCounterpart(const History &From, size_t At,
                                             const History &To) {
  auto Earlier = count(ArrayRef(From.Passes).take_front(At), From.Passes[At]);
  for (auto [I, Name] : enumerate(To.Passes))
    if (Name == From.Passes[At] && Earlier-- == 0)
      return I;
  return std::nullopt;
}

/// Given the first change that each side made to code that both had, if it made
/// one, says which came first.
static Divergence blame(const History &Left, std::optional<size_t> L,
                        const History &Right, std::optional<size_t> R) {
  auto JustBefore = [](const History &H, std::optional<size_t> At) {
    return std::max<size_t>(At.value_or(H.Prints.size()), 1) - 1;
  };
  std::optional<size_t> LOnRight =
      L ? findCounterpart(Left, *L, Right) : std::nullopt;
  std::optional<size_t> ROnLeft =
      R ? findCounterpart(Right, *R, Left) : std::nullopt;
  if (L && R && (LOnRight == R || (!LOnRight && !ROnLeft)))
    return {Left.Passes[*L], LOnRight ? "" : Right.Passes[*R], *L, *R};
  if (L && (!R || (ROnLeft ? *L < *ROnLeft : LOnRight < R)))
    return {Left.Passes[*L], "", *L, JustBefore(Right, R)};
  return {Right.Passes[R.value_or(0)], "", JustBefore(Left, L), R.value_or(0)};
}

std::optional<Divergence> passport::tool::findDivergence(const History &Left,
                                                         const History &Right) {
  if (Left.Prints.empty() || Right.Prints.empty())
    return std::nullopt;
  std::vector<size_t> Ls = findChanges(Left), Rs = findChanges(Right);
  auto IsSame = [&](size_t L, size_t R) {
    return Left.Prints[Ls[L]] == Right.Prints[Rs[R]];
  };
  size_t LEnd = Ls.size(), REnd = Rs.size();
  while (LEnd && REnd && IsSame(LEnd - 1, REnd - 1)) {
    --LEnd;
    --REnd;
  }
  if (!LEnd && !REnd)
    return std::nullopt;

  // A difference that later passes undo is not what changed the output, so the
  // search is for the last code that both had.
  auto FindNext = [&]() -> std::pair<size_t, size_t> {
    for (size_t L = LEnd; L; --L)
      for (size_t R = REnd; R; --R)
        if (IsSame(L - 1, R - 1))
          return {L, R};
    return {0, 0};
  };
  auto [L, R] = FindNext();
  Divergence Where =
      blame(Left, L < Ls.size() ? std::optional(Ls[L]) : std::nullopt, Right,
            R < Rs.size() ? std::optional(Rs[R]) : std::nullopt);
  Where.Lasts = LEnd == Ls.size();
  return Where;
}
