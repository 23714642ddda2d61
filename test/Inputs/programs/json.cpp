// Builds, prints and parses a document with nlohmann-json.

#include "support.h"

#include <nlohmann/json.hpp>

#include <exception>
#include <string>

using nlohmann::json;

static json makeDocument() {
  json Document;
  uint32_t State = 6;
  for (int I = 0; I < 100; ++I) {
    json &Entry = Document["entry " + std::to_string(nextRandom(&State))];
    Entry["weight"] = nextRandom(&State) / 7.0;
    Entry["even"] = I % 2 == 0;
    Entry["text"] = "caf\u00e9\t\"" + std::to_string(I) + '"';
    for (int J = 0; J < I % 5; ++J)
      Entry["uses"].push_back(nextRandom(&State));
  }
  return Document;
}

static void parseAndPrint(const std::string &Text) {
  try {
    const std::string Compact = json::parse(Text).dump();
    printChecksum("parsed", Compact.data(), Compact.size());
  } catch (const json::parse_error &Error) {
    printf("error at byte %zu\n", Error.byte);
  }
}

int main() try {
  const std::string Text = makeDocument().dump(2);
  printChecksum("printed", Text.data(), Text.size());
  parseAndPrint(Text);
  parseAndPrint(Text.substr(0, Text.size() / 2));
  return 0;
} catch (const std::exception &Error) {
  puts(Error.what());
  return 1;
}
