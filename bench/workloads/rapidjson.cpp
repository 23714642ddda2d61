// Parses a document with RapidJSON, and writes it both compact and indented.

#include "workload.h"

#include <rapidjson/document.h>
#include <rapidjson/prettywriter.h>
#include <rapidjson/stringbuffer.h>

using rapidjson::StringBuffer;
using Compact = rapidjson::Writer<StringBuffer>;
using Indented = rapidjson::PrettyWriter<StringBuffer>;

static void makeValue(Compact &Out, int Depth, uint32_t &State) {
  static const char *const Texts[] = {
      "id", "name", "coordinates", "na\u00efve \"text\"\n",
      "a sentence of the length that a description has"};
  const int Kind = draw(&State, 0, Depth > 0 ? 7 : 4);
  const int Number = draw(&State, -999, 60000);
  if (Kind == 0) {
    Out.Bool(Number % 2 == 0);
  } else if (Kind == 1) {
    Out.Int(Number);
  } else if (Kind == 2) {
    Out.Double(double(Number) / draw(&State, 1, 100));
  } else if (Kind <= 4) {
    Out.String(Texts[draw(&State, 0, 4)]);
  } else if (Kind == 5) {
    Out.StartArray();
    for (int Left = draw(&State, 0, 12); Left > 0; --Left)
      makeValue(Out, Depth - 1, State);
    Out.EndArray();
  } else {
    Out.StartObject();
    for (int Left = draw(&State, 1, 4); Left > 0; --Left) {
      Out.Key(Texts[Left - 1]);
      makeValue(Out, Depth - 1, State);
    }
    Out.EndObject();
  }
}

template <typename WriterT> static void rewrite(StringBuffer &Text) {
  rapidjson::Document Parsed;
  require(!Parsed.Parse(Text.GetString()).HasParseError(), "cannot parse");
  Text.Clear();
  WriterT Out(Text);
  Parsed.Accept(Out);
}

int main(int Argc, char **Argv) {
  Task Given = readTask(Argc, Argv);
  StringBuffer Text;
  Compact Out(Text);
  Out.StartArray();
  for (int Record = 0; Record < 2000; ++Record)
    makeValue(Out, 4, Given.State);
  Out.EndArray();
  for (int Round = 0; Round < Given.Rounds; ++Round) {
    rewrite<Indented>(Text);
    rewrite<Compact>(Text);
  }
  printChecksum("document", Text.GetString(), Text.GetSize());
  return 0;
}
