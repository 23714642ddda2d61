#include "Plot/RatioPlot.h"
#include "Support/Markup.h"
#include "absl/strings/str_format.h"
#include "llvm/ADT/StringExtras.h"
#include <cmath>

using namespace llvm;
using namespace passport;

constexpr double Width = 900, Height = 300, Left = 56, Top = 36, Bottom = 256;
constexpr const char *Blue = "#2b83c6", *Orange = "#d55e00";

namespace {
/// The axis, the grid and the titles.
class Frame {
public:
  Frame(ArrayRef<double> Ratios, double Right)
      : Right(Right), Low(std::min(*min_element(Ratios), 0.998)),
        High(std::max(*max_element(Ratios), 1.001)) {}

  double getY(double Ratio) const {
    return Top +
           ((Bottom - Top) * std::log(High / Ratio) / std::log(High / Low));
  }
  void addText(double X, double Y, const char *Anchor, StringRef Text,
               const char *Colour = "currentColor") {
    absl::StrAppendFormat(
        &Body, "<text x='%.1f' y='%.1f' text-anchor='%s' fill='%s'>%s</text>\n",
        X, Y, Anchor, Colour, escapeMarkup(Text));
  }
  void addGrid();
  std::string finish(StringRef Title, StringRef Caption);

  const double Right;
  std::string Body;

private:
  std::vector<double> getTicks() const;

  const double Low, High;
};
} // namespace

/// Even steps over a narrow range. Over a wide one, the roundest come first.
std::vector<double> Frame::getTicks() const {
  if (High / Low > 2)
    return {1, 2, .5, 10, .1, 100, .01, 5, .2, 3, .3, 1.5, .7, 1.2, .85};
  double Step = 0.001;
  for (unsigned I = 0; (High - Low) / Step > 8; ++I)
    Step *= I % 3 == 1 ? 2.5 : 2;
  std::vector<double> Ticks = {1};
  for (int I = 1; I <= 8; ++I)
    append_values(Ticks, 1 + (I * Step), 1 - (I * Step));
  return Ticks;
}

void Frame::addGrid() {
  std::vector<double> Marked;
  for (double Ratio : getTicks()) {
    if (Ratio < Low || Ratio > High || any_of(Marked, [&](double Old) {
          return std::abs(Old - getY(Ratio)) < 16;
        }))
      continue;
    absl::StrAppendFormat(&Body, "<path stroke='%s' d='M%g %.1fH%g'/>\n",
                          Marked.empty() ? "currentColor" : "#8884", Left,
                          getY(Ratio), Right);
    addText(Left - 8, getY(Ratio) + 4, "end", absl::StrFormat("%g", Ratio));
    Marked.push_back(getY(Ratio));
  }
}

std::string Frame::finish(StringRef Title, StringRef Caption) {
  addText(Left, 18, "start", Title);
  addText((Left + Right) / 2, Height - 6, "middle", Caption);
  return absl::StrFormat(
      "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %g %g' role='img' "
      "aria-label='%s' font-family='sans-serif' font-size='12'>\n%s</svg>\n",
      Width, Height, escapeMarkup(Title), Body);
}

std::string passport::plotBars(StringRef Title, StringRef Caption,
                               ArrayRef<Bar> Bars) {
  Frame F(to_vector(map_range(Bars, std::mem_fn(&Bar::Ratio))), Width - 8);
  F.addGrid();
  double Step = std::min((F.Right - Left) / double(Bars.size()), 40.0);
  for (auto [I, B] : enumerate(Bars))
    absl::StrAppendFormat(
        &F.Body,
        "<rect class='%s' fill='%s' x='%.2f' y='%.1f' width='%.2f' "
        "height='%.1f'><title>%.4f %s</title></rect>\n",
        B.Ratio < 1 ? "gain" : "loss", B.Ratio < 1 ? Blue : Orange,
        Left + (Step * double(I)), std::min(F.getY(1), F.getY(B.Ratio)),
        Step > 4 ? Step - 1 : Step,
        std::max(std::abs(F.getY(1) - F.getY(B.Ratio)), 0.5), B.Ratio,
        escapeMarkup(B.Note));
  return F.finish(Title, Caption);
}

std::string passport::plotLines(StringRef Title, StringRef Caption,
                                ArrayRef<std::string> Labels,
                                ArrayRef<Line> Lines) {
  std::vector<double> All;
  for (const Line &L : Lines)
    append_range(All, L.Ratios);
  Frame F(All, Width - 120);
  F.Body = "<rect width='100%' height='100%' fill='white'/>\n";
  F.addGrid();

  auto X = [&](size_t I) {
    return Left + ((F.Right - Left) * double(I) / double(Labels.size() - 1));
  };
  size_t Every = (Labels.size() / 12) + 1;
  for (auto [I, Label] : enumerate(Labels))
    if (I + 1 == Labels.size() || (I % Every == 0 && I + Every < Labels.size()))
      F.addText(X(I), Bottom + 18, "middle", Label);

  // The names stand at the lines' ends, but not on each other.
  double First = F.getY(Lines.front().Ratios.back());
  for (auto [N, L] : enumerate(Lines)) {
    const char *Colour = N ? Orange : Blue;
    absl::StrAppendFormat(
        &F.Body, "<polyline fill='none' stroke='%s' stroke-width='2' points='",
        Colour);
    for (auto [I, Ratio] : enumerate(L.Ratios))
      absl::StrAppendFormat(&F.Body, "%.1f,%.1f ", X(I), F.getY(Ratio));
    F.Body += "'/>\n";
    double Gap = F.getY(L.Ratios.back()) - First;
    F.addText(
        F.Right + 6,
        First + 4 + std::copysign(std::max(std::abs(Gap), N ? 14.0 : 0), Gap),
        "start", absl::StrFormat("%s %.3f", L.Name, L.Ratios.back()), Colour);
  }
  return F.finish(Title, Caption);
}
