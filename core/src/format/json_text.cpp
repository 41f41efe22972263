#include "format/json_text.hpp"

#include <array>
#include <charconv>
#include <cmath>
#include <utility>

namespace midline {
namespace {

struct Writer {
  std::string text;

  void operator()(std::monostate /*null*/) { text += "null"; }
  void operator()(bool flag) { text += flag ? "true" : "false"; }
  void operator()(std::int64_t whole) { text += std::to_string(whole); }

  void operator()(double number) {
    const bool plain = number == 0 || (std::abs(number) >= 1e-4 && std::abs(number) < 1e16);
    std::array<char, 32> digits{};
    const auto form = plain ? std::chars_format::fixed : std::chars_format::scientific;
    text.append(digits.data(),
                std::to_chars(digits.data(), digits.data() + digits.size(), number, form).ptr);
    if (plain && number == std::floor(number)) text += ".0";
  }

  void operator()(const std::string& words) {
    constexpr std::string_view kHex = "0123456789abcdef";
    text += '"';
    for (const char each : words) {
      const auto code = static_cast<unsigned char>(each);
      if (each == '"' || each == '\\') text += '\\';
      text += code < 32 ? std::string("\\u00") + kHex[code / 16] + kHex[code % 16]
                        : std::string(1, each);
    }
    text += '"';
  }

  void operator()(const Json& json) { std::visit(*this, json.value); }

  void operator()(const Json::Field& field) {
    (*this)(field.key);
    text += ": ";
    (*this)(field.json);
  }

  void operator()(const Json::List& list) { join(list, "[", ", ", "]"); }
  void operator()(const Json::Object& object) { join(object, "{", ", ", "}"); }

  template <typename Items>
  void join(const Items& items, const char* open, const char* between, const char* close) {
    text += open;
    for (const auto& item : items) {
      if (&item != items.data()) text += between;
      (*this)(item);
    }
    text += close;
  }
};

}  // namespace

std::string json_text(const Json::Object& fields) {
  Writer writer;
  writer.join(fields, "{\n  ", ",\n  ", "\n}\n");
  return std::move(writer.text);
}

}  // namespace midline
