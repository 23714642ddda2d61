// The three forms of an experiment's results: text, JSON and a page.

#ifndef PASSPORT_BENCH_REPORT_H
#define PASSPORT_BENCH_REPORT_H

#include "Bench/Results.h"

namespace passport::bench {

struct Table {
  std::string Title;
  /// The first row has the headings.
  std::vector<std::vector<std::string>> Rows;
  /// How many columns, from the left, hold names and not figures.
  size_t NameColumns = 1;
  std::vector<std::string> Notes;
};

/// What the text and the page both show.
std::vector<Table> makeTables(const Results &All);

std::string toText(const Results &All);
std::string toJSON(const Results &All);
/// HTML that loads nothing and has no scripts.
std::string toPage(const Results &All);

} // namespace passport::bench

#endif // PASSPORT_BENCH_REPORT_H
