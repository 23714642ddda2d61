// SVG plots of ratios over stock. The scale is logarithmic, so that a halving
// and a doubling are as tall. All text is escaped.

#ifndef PASSPORT_PLOT_RATIOPLOT_H
#define PASSPORT_PLOT_RATIOPLOT_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"
#include <string>
#include <vector>

namespace passport {

struct Bar {
  double Ratio;
  /// Shown when the pointer rests on it.
  std::string Note;
};

/// In the page's own colours. There is at least one bar.
std::string plotBars(llvm::StringRef Title, llvm::StringRef Caption,
                     llvm::ArrayRef<Bar> Bars);

struct Line {
  std::string Name;
  std::vector<double> Ratios;
};

/// On white. There are one or two lines, with a ratio for each of at least two
/// labels.
std::string plotLines(llvm::StringRef Title, llvm::StringRef Caption,
                      llvm::ArrayRef<std::string> Labels,
                      llvm::ArrayRef<Line> Lines);

} // namespace passport

#endif // PASSPORT_PLOT_RATIOPLOT_H
