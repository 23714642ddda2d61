#ifndef PASSPORT_DIFF_CASE_H
#define PASSPORT_DIFF_CASE_H

#include <string>
#include <vector>

namespace passport::tool {

/// One input with one set of flags: a file, or one RUN: line of it.
struct Case {
  std::string Input;
  /// 0 unless it is a RUN: line.
  unsigned Line = 0;
  std::vector<std::string> Flags = {};
  /// Why the line cannot be used, or nothing.
  std::string SkipReason = "";
  /// How long one compilation of it may take.
  unsigned Seconds = 0;

  std::string getLabel() const {
    return Line ? Input + ":" + std::to_string(Line) : Input;
  }
};

} // namespace passport::tool

#endif // PASSPORT_DIFF_CASE_H
