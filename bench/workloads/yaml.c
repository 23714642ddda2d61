// Parses a document with LibYAML, and emits its events again.

#include "prose.h"

#include <yaml.h>

static char *writeMapping(char *Out, int Depth, uint32_t *State) {
  static const char *const Forms[][2] = {{" ", "\n"},
                                         {" \"a\\t", "\"\n"},
                                         {" [1, 2.5, ", "]\n"},
                                         {" a ", " # b\n"}};
  for (int Left = draw(State, 1, 5); Left > 0; --Left) {
    Out = (char *)memset(Out, ' ', (size_t)Depth) + Depth;
    Out = stpcpy(writeWord(Out, State), ":");
    const int Kind = draw(State, 0, Depth < 4 ? 5 : 3);
    if (Kind > 3)
      Out = writeMapping(stpcpy(Out, "\n"), Depth + 1, State);
    else
      Out =
          stpcpy(writeWord(stpcpy(Out, Forms[Kind][0]), State), Forms[Kind][1]);
  }
  return Out;
}

int main(int Argc, char **Argv) {
  static char Text[1 << 18];
  static unsigned char Copy[1 << 19];
  struct Task Given = readTask(Argc, Argv);
  char *End = Text;
  while (End < Text + (1 << 16))
    End = writeMapping(End, 0, &Given.State);
  size_t Size = 0;
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    yaml_parser_t Parser;
    yaml_emitter_t Emitter;
    yaml_parser_initialize(&Parser);
    yaml_emitter_initialize(&Emitter);
    yaml_parser_set_input_string(&Parser, (unsigned char *)Text,
                                 (size_t)(End - Text));
    yaml_emitter_set_output_string(&Emitter, Copy, sizeof Copy, &Size);
    for (int IsLast = 0; !IsLast;) {
      yaml_event_t Event;
      require(yaml_parser_parse(&Parser, &Event), "cannot parse");
      IsLast = Event.type == YAML_STREAM_END_EVENT;
      require(yaml_emitter_emit(&Emitter, &Event), "cannot emit");
    }
    yaml_parser_delete(&Parser);
    yaml_emitter_delete(&Emitter);
  }
  printChecksum("document", Copy, Size);
  return 0;
}
