// Instantiates the text and binary readers and writers.

#include <nlohmann/json.hpp>

using nlohmann::json;

std::string convert(const std::string &Text) {
  json Value = json::parse(Text);
  Value = json::from_cbor(json::to_cbor(Value.flatten().unflatten()));
  Value = json::from_msgpack(json::to_msgpack(Value));
  Value = json::from_ubjson(json::to_ubjson(Value));
  Value = json::from_bson(json::to_bson(Value));
  return Value.patch(json::diff(Value, Text)).dump();
}
