#include "Train/LearningCurve.h"
#include "absl/strings/str_format.h"
#include <cmath>

using namespace llvm;
using namespace passport;

constexpr double Left = 64, Right = 530, Top = 48, Bottom = 310;

std::string passport::drawCurve(ArrayRef<Progress> Points) {
  double Low = 0.999, High = 1;
  for (const Progress &P : Points) {
    Low = std::min({Low, P.Training.Score, P.Validation.Score});
    High = std::max({High, P.Training.Score, P.Validation.Score});
  }
  double Tick = 0.001;
  for (unsigned I = 0; (High - Low) / Tick > 8; ++I)
    Tick *= I % 3 == 1 ? 2.5 : 2;
  int Below = int(std::ceil((1 - Low) / Tick));
  int Above = int(std::ceil((High - 1) / Tick));
  auto X = [&](size_t I) {
    return Left + ((Right - Left) * double(I) / double(Points.size() - 1));
  };
  auto Y = [&](double Score) {
    return Top +
           ((Bottom - Top) * (Above + ((1 - Score) / Tick)) / (Above + Below));
  };

  std::string SVG =
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 640 360' "
      "font-family='sans-serif' font-size='12'>\n"
      "<title>Learning curve</title>\n"
      "<rect width='640' height='360' fill='white'/>\n";
  auto AddText = [&](double AtX, double AtY, const char *Anchor,
                     const std::string &Text, const char *Colour = "black") {
    absl::StrAppendFormat(
        &SVG, "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>\n",
        AtX, AtY, Anchor, Colour, Text);
  };
  AddText(Left, 24, "start",
          "Final score over LLVM's heuristic, for functions that spill "
          "(lower is better)");
  for (int I = -Below; I <= Above; ++I) {
    double Score = 1 + (I * Tick);
    absl::StrAppendFormat(&SVG, "<path d='M%.0f %.1fH%.0f' stroke='%s'/>\n",
                          Left, Y(Score), Right, I ? "#ddd" : "black");
    AddText(Left - 8, Y(Score) + 4, "end", absl::StrFormat("%.3f", Score));
  }
  size_t Every = (Points.size() / 12) + 1;
  for (auto [I, P] : enumerate(Points))
    if (!P.Round || (I % Every == 0 && I + Every < Points.size()))
      AddText(X(I), Bottom + 18, "middle",
              P.Round ? std::to_string(*P.Round) : "choice");
  AddText((Left + Right) / 2, Bottom + 38, "middle", "round");

  auto AddLine = [&](Standing Progress::*Which, const char *Name,
                     const char *Colour, double LabelY) {
    if (!(Points.front().*Which).Functions)
      return;
    absl::StrAppendFormat(
        &SVG, "<polyline fill='none' stroke='%s' stroke-width='2' points='",
        Colour);
    for (auto [I, P] : enumerate(Points))
      absl::StrAppendFormat(&SVG, "%.1f,%.1f ", X(I), Y((P.*Which).Score));
    SVG += "'/>\n";
    AddText(Right + 6, LabelY, "start",
            absl::StrFormat("%s %.3f", Name, (Points.back().*Which).Score),
            Colour);
  };
  // The labels stand at the lines' ends, but not on each other.
  double AtTraining = Y(Points.back().Training.Score);
  double Gap = Y(Points.back().Validation.Score) - AtTraining;
  AddLine(&Progress::Training, "training", "#0072b2", AtTraining + 4);
  AddLine(&Progress::Validation, "validation", "#d55e00",
          AtTraining + 4 + std::copysign(std::max(std::abs(Gap), 14.0), Gap));
  return SVG + "</svg>\n";
}
