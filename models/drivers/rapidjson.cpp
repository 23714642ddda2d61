// Instantiates the reader, a writer and the schema validator.

#include <rapidjson/prettywriter.h>
#include <rapidjson/schema.h>
#include <rapidjson/stringbuffer.h>

using namespace rapidjson;

bool validate(const char *Schema, char *Text, StringBuffer &Out) {
  Document Rules, Input;
  Rules.Parse<kParseFullPrecisionFlag>(Schema);
  Input.ParseInsitu<kParseIterativeFlag>(Text);
  SchemaDocument Compiled(Rules);
  SchemaValidator Validator(Compiled);
  PrettyWriter<StringBuffer> Printer(Out);
  return Input.Accept(Validator) && Input.Accept(Printer);
}
