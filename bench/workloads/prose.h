// Text for the workloads that compress, search and parse.

#ifndef PASSPORT_BENCH_WORKLOADS_PROSE_H
#define PASSPORT_BENCH_WORKLOADS_PROSE_H

#include "workload.h"

#include <string.h>

enum { LongestWord = 16 };

/// Writes a word and a NUL, and returns the word's end. As in a language, a few
/// short words are common and many long ones are rare.
static inline char *writeWord(char *Out, uint32_t *State) {
  const int Rarity = draw(State, 1, 12);
  uint32_t Word = (uint32_t)draw(State, 1, 1 << Rarity);
  for (int Left = 2 + draw(&Word, 0, Rarity); Left > 0; --Left)
    *Out++ = "eeettaaoinshrdlucmfwypgb"[draw(&Word, 0, 23)];
  *Out = 0;
  return Out;
}

/// Fills \p Text with lines of words, numbers and phrases that recur.
static inline void writeProse(char *Text, int Size, uint32_t *State) {
  memset(Text, '\n', (size_t)Size);
  for (char *Out = Text; Out < Text + Size - 128;) {
    const int Kind = draw(State, 0, 19);
    if (Kind == 0 && Out - Text > 4096) {
      const int Length = draw(State, 8, 100);
      memcpy(Out, Out - draw(State, Length, 4096), (size_t)Length);
      Out += Length;
    } else if (Kind == 1) {
      Out += snprintf(Out, LongestWord, "%d", draw(State, 0, 9999));
    } else {
      Out = writeWord(Out, State);
    }
    *Out++ = "        ,.\n"[draw(State, 0, 10)];
  }
}

/// Writes a tree of elements with attributes and text, and returns its end.
static inline char *writeXML(char *Out, int Depth, uint32_t *State) {
  char Name[LongestWord];
  writeWord(Name, State);
  Out = stpcpy(stpcpy(Out, "<"), Name);
  for (int Left = draw(State, 0, 3); Left > 0; --Left)
    Out += snprintf(Out, 32, " k%d=\"%d\"", Left, draw(State, 0, 999));
  *Out++ = '>';
  for (int Left = draw(State, 1, 5); Left > 0; --Left)
    if (Depth > 0 && draw(State, 0, 2))
      Out = stpcpy(writeXML(Out, Depth - 1, State), "\n  ");
    else
      Out = stpcpy(writeWord(Out, State), draw(State, 0, 9) ? " " : " &amp; ");
  return stpcpy(stpcpy(stpcpy(Out, "</"), Name), ">");
}

/// A document of about \p Size bytes, which the caller frees.
static inline char *makeDocument(int Size, uint32_t *State) {
  char *Text = (char *)malloc((size_t)Size + (1 << 17));
  require(Text != NULL, "out of memory");
  char *Out = stpcpy(Text, "<all>");
  while (Out < Text + Size)
    Out = writeXML(Out, 4, State);
  stpcpy(Out, "</all>");
  return Text;
}

#endif // PASSPORT_BENCH_WORKLOADS_PROSE_H
