// Finds every match of some patterns. Oniguruma's matcher has computed gotos.

#include "prose.h"

#include <oniguruma.h>

static uint64_t sumMatches(const char *Pattern, const UChar *Text, int Size) {
  OnigRegex Compiled = NULL;
  const UChar *Start = (const UChar *)Pattern;
  require(onig_new(&Compiled, Start, Start + strlen(Pattern), ONIG_OPTION_NONE,
                   ONIG_ENCODING_UTF8, ONIG_SYNTAX_DEFAULT, NULL) == 0,
          "cannot compile a pattern");
  OnigRegion *Match = onig_region_new();
  uint64_t Sum = 0;
  for (int From = 0; onig_search(Compiled, Text, Text + Size, Text + From,
                                 Text + Size, Match, ONIG_OPTION_NONE) >= 0;
       From = Match->end[0])
    Sum = (Sum * 31) + (uint64_t)Match->beg[0];
  onig_region_free(Match, 1);
  onig_free(Compiled);
  return Sum;
}

int main(int Argc, char **Argv) {
  static const char *const Patterns[] = {
      "\\b(\\w+) \\1\\b", "[a-m]+e[n-z]*(?=[,.])",
      "(?:\\d+|t[aeiou]+) +\\w{3,}", "^.*?\\d\\d.*$", "(?i)(ta|te|ea)+n"};
  static char Text[1 << 13];
  struct Task Given = readTask(Argc, Argv);
  OnigEncoding Encoding = ONIG_ENCODING_UTF8;
  onig_initialize(&Encoding, 1);
  uint64_t Sum = 0;
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    writeProse(Text, sizeof Text, &Given.State);
    for (size_t I = 0; I < sizeof Patterns / sizeof *Patterns; ++I)
      Sum += sumMatches(Patterns[I], (const UChar *)Text, sizeof Text);
  }
  printChecksum("matches", &Sum, sizeof Sum);
  return 0;
}
