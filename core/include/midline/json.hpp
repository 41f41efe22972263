#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

namespace midline {

/// A JSON value. Each language parses text with its own library, and hands over the result.
struct Json {
  struct Field;
  using List = std::vector<Json>;
  using Object = std::vector<Field>;

  // An initialiser here would make Clang need Field before it is complete.
  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Object> value;
};

struct Json::Field {
  std::string key;
  Json json;
};

/// A saved file is never nested deeper, so a parser's result may be cut off there.
inline constexpr int kDeepestJson = 8;

}  // namespace midline
