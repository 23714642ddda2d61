#include "Support/JSON.h"

using namespace llvm;

constexpr int MaxJSONDepth = 1024;

static bool nestsTooDeeply(StringRef Text) {
  int Depth = 0;
  bool InString = false;
  for (size_t I = 0; I < Text.size() && Depth <= MaxJSONDepth; ++I) {
    char C = Text[I];
    if (C == '\\')
      ++I;
    else if (C == '"')
      InString = !InString;
    else if (!InString)
      Depth += int(C == '[' || C == '{') - int(C == ']' || C == '}');
  }
  return Depth > MaxJSONDepth;
}

Expected<json::Value> passport::parseJSON(StringRef Text) {
  if (nestsTooDeeply(Text))
    return createStringError("the JSON nests more than " + Twine(MaxJSONDepth) +
                             " levels deep");
  Expected<json::Value> Value = json::parse(Text);
  if (!Value)
    return createStringError("not JSON: " + toString(Value.takeError()));
  return Value;
}

std::string passport::toJSONText(StringRef Text) {
  return json::isUTF8(Text) ? Text.str() : json::fixUTF8(Text);
}
